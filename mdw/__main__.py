from mdw.cli import main

main(prog_name="mdw")
