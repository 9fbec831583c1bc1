"""`tfx-opt`: read IR, run passes, print IR."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import click

from tfx_opt import __version__
from tfx_opt.cli.batch import process_file, process_files
from tfx_opt.cli.dump_flags import complete_pass, complete_pipeline, dump_options, dump_pipeline
from tfx_opt.cli.flags import LLVMCommand
from tfx_opt.cli.format_flags import add_format_flags, output_options, text_input_options
from tfx_opt.cli.job import Job
from tfx_opt.cli.options import safe_option, switch
from tfx_opt.cli.print_flags import printing_options
from tfx_opt.cli.process import run_command
from tfx_opt.cli.semantics import semantics_options
from tfx_opt.formats.access import output_format
from tfx_opt.pipeline.option_types import option_type
from tfx_opt.pipeline.options import spell_options
from tfx_opt.pipeline.registry import RENAMED, find_pass, is_pass, pass_names
from tfx_opt.pipeline.unknown_names import missing_pass_message
from tfx_opt.text.sources import SPLIT_MARKER

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_PASS_FLAGS = "tfx_opt.pass_flags"
_GIVEN_OPTION_FLAGS = "tfx_opt.option_flags"
_OPTION_FLAGS = {"quant-test-stats": ("quant-import-stats", "stats")}
"""TensorFlow has a flag of its own for these options of passes."""


class OptCommand(LLVMCommand):
    """Every pass is a flag too."""

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        add_format_flags(self)
        dashes = "--" if incomplete.startswith("--") else "-"
        return super().shell_complete(ctx, incomplete) + complete_pass(dashes, incomplete)

    def invoke(self, ctx: click.Context) -> Any:
        flags = ctx.params
        if flags["emit_bytecode"]:
            if flags["output_format"] not in (None, "bytecode"):
                raise click.UsageError(f"--emit-bytecode and --output-format={flags['output_format']} disagree", ctx)
            flags["output_format"] = "bytecode"
        has_version = flags.get("emit_bytecode_version") is not None
        if has_version and output_format(flags["output"], flags["output_format"]).name != "bytecode":
            raise click.UsageError("--emit-bytecode-version does nothing without --emit-bytecode", ctx)
        return super().invoke(ctx)

    def needs_format_flags(self, args: list[str]) -> bool:
        """Only for a flag that is neither ours nor a pass, so that a run on text loads no other format."""
        own = {spelling.lstrip("-") for param in self.params for spelling in (*param.opts, *param.secondary_opts)}
        names = [word.lstrip("-").partition("=")[0] for word in args if word.startswith("-") and word != "-"]
        return not all(name in own or is_pass(name) for name in names)

    def other_flag(self, context: click.Context, name: str, value: str) -> bool:
        if name in _OPTION_FLAGS:
            context.meta.setdefault(_GIVEN_OPTION_FLAGS, {})[name] = value
            return True
        if is_pass(name):
            context.meta.setdefault(_PASS_FLAGS, []).append((name, value))
        elif not context.resilient_parsing and (name in RENAMED or missing_pass_message(name)):
            find_pass(name)  # Its error says what became of the pass.
        return is_pass(name)

    def other_flag_names(self) -> list[str]:
        return pass_names()

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Beside a pass's flag, `--help` describes that pass."""
        named = [find_pass(name) for name, _ in ctx.meta.get(_PASS_FLAGS, ())]
        if not named:
            super().format_help(ctx, formatter)
        for definition in named:
            with formatter.section(f"--{definition.name}"):
                formatter.write(f"{definition.description}\n\n")
                options = [
                    (key, f"default: {value!r}; takes {option_type(definition, key).description}")
                    for key, value in definition.defaults.items()
                ]
                formatter.write_dl(options or [("", "")])


@click.command("tfx-opt", cls=OptCommand, bare_values={"split-input-file": SPLIT_MARKER, "verify-diagnostics": "all"})
@click.argument("files", nargs=-1, metavar="[FILE]...", type=click.Path(readable=False))
@click.option("-o", "output", default="-", metavar="FILE", help="Write here, and only if the run succeeds.")
@click.option("--output-dir", metavar="FOLDER", help="With several files: write each one's result here.")
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(0),
    default=1,
    metavar="N",
    help="Share files or chunks among N processes; 0 is one a core.",
)
@click.option(
    "-p",
    "--pass-pipeline",
    metavar="PIPELINE",
    shell_complete=complete_pipeline,
    help="Such as 'builtin.module(func.func(cse),symbol-dce)'.",
)
@safe_option
@text_input_options
@output_options
@switch("emit-bytecode", "Write MLIR bytecode, as -o FILE.mlirbc does.")
@semantics_options
@click.option("--split-input-file", metavar="[=MARKER]", help="Process the chunks between '// -----' one by one.")
@click.option(
    "--verify-diagnostics",
    type=click.Choice(["all", "only-expected"]),
    metavar="[=only-expected]",
    help="Compare diagnostics with the input's 'expected-*' comments.",
)
@click.option("--verify-each/--no-verify-each", default=True, help="Verify after each pass, or only at the end.")
@click.option(
    "--explain-pattern", multiple=True, metavar="NAME", help="Say why this pattern does not match, at each op it tries."
)
@click.option(
    "--mlir-pass-pipeline-crash-reproducer",
    metavar="FILE",
    help="If a pass fails, save the input and the pipeline here.",
)
@switch("mlir-pass-pipeline-local-reproducer", "Save only the pass that failed, and the IR just before it.")
@switch("run-reproducer", "Run the pipeline that the input, a reproducer, names.")
@switch("list-passes", "List the passes and their options.")
@dump_options
@printing_options
@click.option(
    "--mlir-print-op-on-diagnostic/--no-mlir-print-op-on-diagnostic", default=True, help="Show the op with its error."
)
@switch("mlir-disable-threading", "Accepted, and changes nothing: passes run on one thread.")
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.pass_context
def command(context: click.Context, /, files: tuple[str, ...], output: str, **flags: Any) -> int:
    """Run TensorFlow's graph passes on FILE, or on stdin, and print the result.

    Name passes in --pass-pipeline, or each as a flag: -symbol-dce, or with options
    -tf-executor-graph-pruning=ops-to-preserve=tf.A. Flags take one dash or two.
    --list-passes lists the passes, and --help beside a pass's flag describes it.
    """
    if flags["list_passes"]:
        from tfx_opt.cli.tables import list_passes

        list_passes()
        return 0
    job = Job(flags | {"pass_flags": _pass_flags(context)})
    dump_pipeline(job.pipeline, flags)
    workers = flags["jobs"] or os.cpu_count() or 1
    if flags["output_dir"] is not None and output == "-":
        process_files(job, files or ["-"], flags["output_dir"], workers)
    elif flags["output_dir"] is None and len(files) < 2:
        process_file(job, files[0] if files else "-", output, workers)
    else:
        raise click.UsageError("give one file and perhaps -o, or any number of files and --output-dir")
    if flags["mlir_timing"]:
        from tfx_opt.cli.tables import show_timing

        show_timing(job.timer)
    return job.failed


def _pass_flags(context: click.Context) -> list[tuple[str, str]]:
    """The passes that were given as flags, each with its options."""
    passes: list[tuple[str, str]] = context.meta.get(_PASS_FLAGS, [])
    for flag, value in context.meta.get(_GIVEN_OPTION_FLAGS, {}).items():
        owner, option = _OPTION_FLAGS[flag]
        if owner not in dict(passes):
            raise click.UsageError(f"--{flag} does nothing without the flag --{owner}; in a pipeline, set '{option}'")
        given = spell_options({option: value})
        passes = [(name, f"{options} {given}" if name == owner else options) for name, options in passes]
    return passes


def main() -> None:
    run_command(command)
