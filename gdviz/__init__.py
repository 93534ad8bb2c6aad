"""Gradient descent you can put your hands on."""
