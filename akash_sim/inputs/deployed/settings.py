"""The provider's container: its version, and its variables under the names of the Helm values."""

from collections.abc import Mapping

from akash_sim.inputs.deployed.objects import ChartObject, at, items_at, place_of
from akash_sim.inputs.facts import Stated
from akash_sim.inputs.helm import OTHER_VARIABLES, STRATEGY, VARIABLES, expected_of
from akash_sim.model.provider import Setting
from akash_sim.model.rules import ProviderRules, provider_rules
from akash_sim.reading import Field, peek


def version_of(container: Field) -> Stated[ProviderRules] | None:
    image = at(container, "image")
    rules = provider_rules(image.text.partition("@")[0].rpartition(":")[2])
    return Stated(rules, place_of(image.span)) if rules else None


class Environment:
    """The variables of a container. Those that come from a Secret are left out."""

    def __init__(self, container: Field, config_maps: Mapping[str, ChartObject]) -> None:
        self._container, self._config_maps = container, config_maps
        self._variables: dict[str, Field] = {}
        self.is_whole = True  # every ConfigMap that it draws on is given

        for source in items_at(container, "envFrom"):
            self._variables.update(self._data(at(source, "configMapRef")))
        for entry in items_at(container, "env"):
            name, reference = at(entry, "name").text, at(entry, "valueFrom", "configMapKeyRef")
            if not at(entry, "valueFrom").is_present:
                self._variables[name] = at(entry, "value")
            elif value := self._data(reference).get(at(reference, "key").text):
                self._variables[name] = value
        # Every chart sets the strategy, so without it this container was cut down.
        self.is_whole &= self.setting(STRATEGY, VARIABLES[STRATEGY]) is not None

    def _data(self, reference: Field) -> Mapping[str, Field]:
        config_map = self._config_maps.get(at(reference, "name").text)
        if config_map is None and reference.is_present and at(reference, "optional").text != "true":
            self.is_whole = False
        return peek(config_map.at("data")) if config_map else {}

    def setting(self, name: str, variable: str) -> Setting | None:
        stronger = variable.replace("AKASH_", "AP_", 1)
        value = self._variables.get(stronger) or self._variables.get(variable)
        return Setting(name, value.text, place_of(value.span)) if value else None

    def settings(self) -> dict[str, Setting]:
        """Return those that bear on a bid. If all are known, one that is not set is empty."""
        settings = {}
        for name, variable in VARIABLES.items():
            setting = self.setting(name, variable)
            if setting is None and self.is_whole:
                setting = Setting(name, "", place_of(self._container.span))
            if setting and not expected_of(setting):  # else its pod does not start, which is said
                settings[name] = setting
        return settings

    def other_values(self) -> dict[str, Setting]:
        found = (self.setting(name, variable) for name, variable in OTHER_VARIABLES.items())
        return {setting.name: setting for setting in found if setting}
