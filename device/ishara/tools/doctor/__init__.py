"""`ishara doctor`: tries each part, and names the fix for what fails."""
