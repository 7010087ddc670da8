"""The base of every YAML writer: libyaml's where that is installed, and one without anchors."""

from typing import TYPE_CHECKING

import yaml

if TYPE_CHECKING or not yaml.__with_libyaml__:
    from yaml import SafeDumper as _Base
else:
    from yaml import CSafeDumper as _Base


class Dumper(_Base):
    def ignore_aliases(self, data: object) -> bool:
        return True
