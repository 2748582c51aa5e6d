"""Inputs that are fetched over the network, and only when the user names them."""
