"""The scopes of a block of Python."""

import ast

from pytest_questwalk.languages._scopes import Scope, Use

LEAVES = (ast.Constant, ast.expr_context, ast.operator)


def scopes(tree: ast.Module) -> Scope:
    top = Scope()
    pending: list[tuple[ast.AST, Scope]] = [(tree, top)]
    while pending:
        node, scope = pending.pop()
        children = list(ast.iter_child_nodes(node))
        match node:
            case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Store()):
                top.members.add(name)
            case ast.Call(func=ast.Name(id=name) as head):
                scope.uses.append(Use(name, head.lineno, "called"))
                children.remove(head)
            case ast.Attribute(value=ast.Name(id=name) as head) | ast.Subscript(value=ast.Name(id=name) as head):
                scope.uses.append(Use(name, head.lineno, "owner"))
                children.remove(head)
            case ast.Name(id=name, ctx=ast.Load() | ast.Del()) | ast.AugAssign(target=ast.Name(id=name)):
                scope.uses.append(Use(name, node.lineno))
            case ast.Assign(targets=[ast.Attribute(ast.Name("self"), attr)], value=ast.Name(name)) if attr == name:
                scope.uses.append(Use(name, node.lineno, "kept"))
            case ast.Global(names=names):
                for name in names:
                    top.bind(name, node.lineno, "definition")
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                scope.bind(name, node.lineno, "definition")
                pending += ((each, scope) for each in node.decorator_list)
                children, scope = [each for each in children if each not in node.decorator_list], scope.open()
            case ast.Lambda():
                scope = scope.open()
            case _:
                _bind(node, scope)
        pending += ((child, scope) for child in reversed(children) if not isinstance(child, LEAVES))
    return top


def _bind(node: ast.AST, scope: Scope) -> None:
    match node:
        case ast.Name(id=name) | ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
            scope.bind(name, node.lineno, "variable")
        case ast.MatchStar(name=str(name)) | ast.MatchMapping(rest=str(name)):
            scope.bind(name, node.lineno, "variable")
        case ast.arg(arg=name):
            scope.bind(name, node.lineno, "parameter")
        case ast.alias(name=name, asname=alias):
            scope.bind(alias or name.partition(".")[0], node.lineno, "import")
        case ast.ClassDef(name=name) | ast.TypeVar(name=name) | ast.ParamSpec(name=name) | ast.TypeVarTuple(name=name):
            scope.bind(name, node.lineno, "definition")
