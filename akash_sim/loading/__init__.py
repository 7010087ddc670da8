"""The one way from a command's arguments to orders and providers."""
