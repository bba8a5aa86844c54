"""Card faces, card backs and table tops to render with."""
