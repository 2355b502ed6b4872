"""Every action, once. The library is these functions, and commands and pages go through them."""
