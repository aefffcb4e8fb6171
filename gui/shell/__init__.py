"""The main window and what surrounds the steps: menus, commands, footer and manual."""
