"""The debugger view's panels, one a module. Each draws what the debugger tells it, and decides nothing."""
