"""The page, where everything is done. It has a module of routes for each of its screens."""
