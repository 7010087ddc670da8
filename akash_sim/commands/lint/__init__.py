"""`akash-sim lint`: will every client accept these SDLs, and mean what the author meant?"""

from . import view  # noqa: F401 - for `output` to find
