"""What the pages share. The only part of mdw that imports streamlit."""
