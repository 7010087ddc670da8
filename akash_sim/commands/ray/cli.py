"""The command line of `ray`."""

from typing import Annotated

import typer
from attrs import evolve

import akash_sim
from akash_sim.cli.options import with_options
from akash_sim.cli.output import AS_A_FILE, Output
from akash_sim.cli.process import ExitStatus
from akash_sim.model.decision import RayVerdict
from akash_sim.model.finding import usage

_EXIT_STATUS = {
    RayVerdict.PLACED: ExitStatus.YES,
    RayVerdict.PENDING: ExitStatus.NO,
    RayVerdict.REJECTED: ExitStatus.NO,
    RayVerdict.UNKNOWN: ExitStatus.UNKNOWN,
}


@with_options(verbose="Show every node.")
def command(
    output: Output,
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="In any order; - is standard input."),
    ],
    resources: Annotated[
        str | None,
        typer.Option(metavar="CPU=1,GPU=1", help="Of one task, actor or Train worker."),
    ] = None,
    count: Annotated[
        int | None, typer.Option(metavar="N", help="How many tasks or actors run at once.")
    ] = None,
    accelerator_type: Annotated[
        str | None, typer.Option(metavar="NAME", help="As Ray's option, such as A100.")
    ] = None,
    bundle: Annotated[
        list[str] | None,
        typer.Option(metavar="CPU=1,GPU=1[*N]", help="A bundle of a placement group; repeat it."),
    ] = None,
    strategy: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="PACK (the default), SPREAD, or either after STRICT_."),
    ] = None,
    train_workers: Annotated[
        int | None, typer.Option(metavar="N", help="Ray Train's num_workers.")
    ] = None,
    use_gpu: Annotated[bool, typer.Option("--use-gpu", help="Ray Train's use_gpu.")] = False,
    ray_version: Annotated[
        str | None,
        typer.Option(metavar="VERSION", help="For Ray Train.  [default: the manifest's]"),
    ] = None,
    sdl: Annotated[
        bool, typer.Option("--sdl", help="Print an SDL with a KubeRay manifest's resources.")
    ] = False,
) -> None:
    """Why does this demand on a Ray cluster stay pending?

    Give `ray status`, Ray's warnings, a KubeRay manifest, the cluster file of `ray up`, or YAML
    with nodes, running and demand. A demand in the options takes the place of those in the files.

    Exit status: 0 placed, 1 pending or rejected, 2 bad input, 3 the inputs cannot settle it.

    \b
    Examples:
      ray status -v | akash-sim ray -
      akash-sim ray raycluster.yaml --train-workers 3 --resources CPU=3,GPU=1
      akash-sim ray raycluster.yaml --sdl > deploy.yaml
    """
    demand = akash_sim.RayDemand(
        resources=resources,
        count=count,
        accelerator_type=accelerator_type,
        bundles=tuple(bundle or ()),
        strategy=strategy,
        train_workers=train_workers,
        use_gpu=use_gpu,
        ray_version=ray_version,
    )
    if not sdl:
        report = akash_sim.ray_placement(*files, demand=demand)
        output.print(report)
        raise typer.Exit(_EXIT_STATUS[report.verdict])

    if demand != akash_sim.RayDemand():
        raise usage(
            "`--sdl` writes the manifest's pods, and takes no demand",
            "leave out the other options, or leave out `--sdl` to have the demand placed",
        )
    as_a_file = evolve(output, own_format=AS_A_FILE) if output.format == "text" else output
    as_a_file.print(akash_sim.ray_sdl(*files))
