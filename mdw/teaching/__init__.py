"""What the lessons and the playground compute."""
