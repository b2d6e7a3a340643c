"""The REST routes, a module for each noun. The app finds their routers."""
