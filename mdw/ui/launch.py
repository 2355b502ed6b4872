"""Start Streamlit on the dashboard, from wherever MDW is installed."""

from streamlit.web import cli

from mdw.home import APP_FOLDER


def launch(port: int | None, browser: bool) -> None:
    flags = ["--server.address=127.0.0.1"]
    flags += [f"--server.port={port}"] if port else []
    flags += [] if browser else ["--server.headless=true"]
    cli.main(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="streamlit")
