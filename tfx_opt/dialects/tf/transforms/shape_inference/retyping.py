"""Changes the types of values while keeping their users valid."""

from __future__ import annotations

from tfx_opt.dialects.tf.ops.tf_type import is_valid_element
from tfx_opt.dialects.tf.shapes.refinement import meet
from tfx_opt.ir import Block, Builder, Operation, TensorType, Type, Value
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.ir.types import INDEX, IntegerType

CASTS = ("tf.Cast", "tensor.cast")


def accepts_refined_operands(user: Operation) -> bool:
    """Whether the op stays valid, or is made valid, when an operand's type becomes more exact."""
    return user.spec.dialect in ("tf", "tf_executor") or user.name == "tf_device.return"


def build_cast(build: Builder, value: Value, type: Type) -> Value | None:
    """`value` with another shape or element type, unless no cast takes its elements."""
    if type.element is INDEX:
        return build("tensor.cast", value, type=type)
    is_castable = is_valid_element(type.element) or isinstance(type.element, IntegerType)
    return build("tf.Cast", value, type=type, Truncate=False) if is_castable else None


class Retyper:
    """`stale` collects the ops whose operands changed, and `changes` counts the changes."""

    def __init__(self) -> None:
        self.stale: set[Operation] = set()
        self.changes = 0

    def refine(self, value: Value, type: Type) -> None:
        """Add to the value's type what `type` says."""
        self.retype(value, meet(value.type, type))

    def retype(self, value: Value, type: Type) -> None:
        """Give the value this type. Users that need the old one get it from a cast."""
        if type is value.type:
            return
        users = value.users
        rigid = [user for user in users if not (accepts_refined_operands(user) or _is_only_return(user))]
        if rigid and not _shield(rigid, value, type):
            return
        value.set_type(type)
        self.changes += 1
        self.stale.update(users)
        for user in users:
            if TERMINATOR in user.spec.traits and (parent := user.parent) is not None:
                self.stale.add(parent)

    def replace(self, value: Value, new: Value) -> None:
        """Use `new`, which is equal, wherever its type will do."""
        users = [user for user in value.users if value.type is new.type or user.spec.dialect == "tf"]
        if users:
            value.replace_uses(new, set(users).__contains__)
            self.changes += 1
            self.stale.update(users)
            self.stale.update([parent for user in users if TERMINATOR in user.spec.traits and (parent := user.parent)])

    def retype_arguments(self, block: Block, types: list[Type]) -> None:
        for argument, type in zip(block.arguments, types):
            if isinstance(argument.type, TensorType) and isinstance(type, TensorType):
                self.retype(argument, type)


def _is_only_return(user: Operation) -> bool:
    """A function's type follows its return, but several returns must go on agreeing."""
    if user.name != "func.return" or user.block is None or user.block.region is None:
        return False
    return sum([block.terminator.name == user.name for block in user.block.region.blocks]) == 1


def _shield(users: list[Operation], value: Value, type: Type) -> bool:
    """Make these users ready for the value's new type, if that can be done."""
    if any(user.spec.owner.forbids_retyping(user, value, type) for user in users):
        return False
    rigid = [user for user in users if not user.spec.owner.tolerates(type, value.type)]
    return not rigid or _keep_type_for(value, rigid)


def _keep_type_for(value: Value, users: list[Operation]) -> bool:
    """Put a cast to the value's present type between it and these users, if there is such a cast."""
    block = value.block
    assert block is not None and block.parent is not None
    if block.parent.name == "tf_executor.graph":  # Only nodes may stand there, so each user gets its own.
        places = [(Builder.before(user), {user}) for user in users]
    else:
        build = Builder.after(value.op) if value.op else Builder(block, block.first, block.parent.location)
        places = [(build, set(users))]
    for build, served in places:
        if (cast := build_cast(build, value, value.type)) is None:
            return False
        value.replace_uses(cast, served.__contains__)
    return True
