import tfx_opt
from tfx_opt.ir import SymbolTable


def two_functions():
    module = tfx_opt.parse("func.func private @a()\nfunc.func private @b()\n")
    return module, *module.body.ops


def test_the_index_is_built_once_while_the_symbols_stay():
    module, a, _ = two_functions()
    first = SymbolTable(module).symbols
    a.set_attr("tf.note", 1)
    assert SymbolTable(module).symbols is first


def test_a_new_table_sees_renames_erasures_and_additions():
    module, a, b = two_functions()
    assert SymbolTable(module).symbols == {"a": a, "b": b}
    a.set_attr("sym_name", "c")
    assert SymbolTable(module).symbols == {"c": a, "b": b}
    b.detach()
    assert SymbolTable(module).symbols == {"c": a}
    module.body.append(b)
    assert SymbolTable(module).symbols == {"c": a, "b": b}


def test_a_change_through_one_table_leaves_another_as_it_was():
    module, a, b = two_functions()
    reading, writing = SymbolTable(module), SymbolTable(module)
    writing.erase(b)
    assert writing.insert(a.clone()) == "a_0"
    assert list(writing.symbols) == ["a", "a_0"]
    assert reading.symbols == {"a": a, "b": b}
