"""Server-rendered pages. The app finds their routers."""
