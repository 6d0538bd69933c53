"""The frame around the workspaces: menus, sidebar, messages and the start page."""
