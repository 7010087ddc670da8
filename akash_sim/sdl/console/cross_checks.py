"""Where Console's checks across sections are not those of the Go client."""

from akash_sim.model.finding import Code, Finding
from akash_sim.reading import Field
from akash_sim.sdl.decoding import choices
from akash_sim.sdl.document import Sdl
from akash_sim.sdl.profiles import Profile
from akash_sim.sdl.service import Service

_NOT_PERSISTENT = ("false", "no", "0", "")


def check_all_are_deployed(sdl: Sdl) -> None:
    for name, service in sdl.services.items():
        if name not in sdl.deployment:
            message = f"the service {service.field.name} is not under `deployment`"
            service.field.refuse(Code.MISSING_VALUE, message, "deploy it, or remove it")


def check_mounts(service: Service, profile: Profile) -> None:
    storage = profile.resources["storage"]
    volumes = [volume.entries() for volume in (storage.items() if storage.is_list else [storage])]
    names = [volume["name"].text for volume in volumes if "name" in volume]

    paths: dict[str, Field] = {}
    for mount in service.mounts:
        name = mount.field.key_text
        if name not in names:
            message = f"the compute profile {profile.field.name} has no volume {mount.field.name}"
            remedy = choices(name, names)
            if name == "default" and len(names) < len(volumes):
                remedy = "Console knows only the names that are written: add `name: default`"
            mount.field.refuse(Code.UNDEFINED_NAME, message, remedy)
        if paths.setdefault(mount.path.text, mount.path) is not mount.path:
            mount.path.refuse(Code.DUPLICATE, "two volumes have the same `mount`")

    mounted = {mount.field.key_text for mount in service.mounts if mount.path.text}
    for volume in volumes:
        name = volume["name"].text or "default"
        is_persistent = volume["attributes"].entries()["persistent"].text.lower()
        if is_persistent not in _NOT_PERSISTENT and name not in mounted:
            message = f"the service {service.field.name} does not mount its volume `{name}`"
            remedy = f"add `params: {{storage: {{{name}: {{mount: /data}}}}}}` to the service"
            finding = Finding(Code.MISSING_VALUE, message, service.field.key_span, help=[remedy])
            service.field.findings.add(finding)
