"""Awkward modules, each made of `n` parts, to see how time and memory grow."""

HEAD = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%ptr = OpTypePointer Function %int
%one = OpConstant %int 1
%ptr_input = OpTypePointer Input %int
%input = OpVariable %ptr_input Input
"""


def each(n, template, order=iter):
    return "".join(template.format(i=i, next=i + 1) for i in order(range(n)))


def module(body="", declarations="", functions=""):
    body = "%x = OpLoad %int %input\n%c = OpSLessThan %bool %x %one\n" + body
    main = f"%main = OpFunction %void None %fn\n%entry = OpLabel\n{body}OpReturn\nOpFunctionEnd\n"
    return HEAD + declarations + main + functions


def selection(inside):
    return (
        "OpSelectionMerge %m{i} None\nOpBranchConditional %c %t{i} %m{i}\n%t{i} = OpLabel\n"
        f"{inside}OpBranch %m{{i}}\n%m{{i}} = OpLabel\n"
    )


def chain(n):
    return module("%v0 = OpCopyObject %int %x\n" + each(n, "%v{next} = OpIAdd %int %v{i} %one\n"))


def undefined_chain(n):
    return module("%v0 = OpUndef %int\n" + each(n, "%v{next} = OpIAdd %int %v{i} %v{i}\n"))


def equal_values(n):
    return module(each(n, "%v{i} = OpIMul %int %x %x\n"))


def ladder(n):
    rung = "%b{i} = OpLabel\n%v{i} = OpIMul %int %x %x\nOpBranchConditional %c %b{next} %end\n"
    return module(f"OpBranch %b0\n{each(n, rung)}%b{n} = OpLabel\nOpBranch %end\n%end = OpLabel\n")


def locals_over_blocks(n):
    variables = each(n, "%l{i} = OpVariable %ptr Function %x\n")
    stores = each(n, selection("OpStore %l{i} %one\n"))
    return module(variables + stores + each(n, "%v{i} = OpLoad %int %l{i}\n"))


def nested_selections(n):
    opens = (
        "%c{i} = OpUndef %bool\nOpSelectionMerge %m{i} None\n"
        "OpBranchConditional %c{i} %t{i} %m{i}\n%t{i} = OpLabel\n"
    )
    variables = each(n, "%l{i} = OpVariable %ptr Function %x\n")
    closes = each(n, "OpBranch %m{i}\n%m{i} = OpLabel\n", reversed)
    return module(variables + each(n, opens + "OpStore %l{i} %one\n") + closes)


def nested_loops(n):
    opens = (
        "OpBranch %h{i}\n%h{i} = OpLabel\nOpLoopMerge %m{i} %k{i} None\n"
        "OpBranchConditional %c %b{i} %m{i}\n%b{i} = OpLabel\n"
        "%v{i} = OpLoad %int %l\n%w{i} = OpIAdd %int %v{i} %one\nOpStore %l %w{i}\n"
    )
    closes = "OpBranch %k{i}\n%k{i} = OpLabel\nOpBranch %h{i}\n%m{i} = OpLabel\n"
    return module(
        "%l = OpVariable %ptr Function %one\n" + each(n, opens) + each(n, closes, reversed)
    )


def switch(n):
    start = "%l = OpVariable %ptr Function %x\nOpSelectionMerge %end None\nOpSwitch %x %end"
    cases = each(n, "%b{i} = OpLabel\nOpStore %l %one\nOpBranch %end\n")
    phi = f"%p = OpPhi %int %x %entry{each(n, ' %one %b{i}')}\n%v = OpLoad %int %l\n"
    return module(f"{start}{each(n, ' {i} %b{i}')}\n{cases}%end = OpLabel\n{phi}")


def deep_types(n):
    level = "%t{next} = OpTypeStruct %t{i} %t{i}\n%z{i} = OpConstantNull %t{next}\n"
    return module(declarations="%t0 = OpTypeStruct %int\n" + each(n, level))


def cyclic_types(n):
    level = "%p{i} = OpTypePointer Private %t{next}\n%t{i} = OpTypeStruct %p{i} %t{next}\n"
    return module(declarations=each(n, level) + f"%t{n} = OpTypeStruct %t0\n")


def recursion(n):
    function = (
        "%f{next} = OpFunction %void None %fn\n%e{i} = OpLabel\n"
        "%r{i} = OpFunctionCall %void %f{i}\nOpReturn\nOpFunctionEnd\n"
    )
    functions = each(n, function).replace("%void %f0\n", f"%void %f{n}\n")
    return module("%r = OpFunctionCall %void %f1\n", functions=functions)


def calls(n):
    """Each function calls the next twice, so running them all would take 2^n steps."""
    function = (
        "%f{i} = OpFunction %int None %step\n%n{i} = OpFunctionParameter %int\n%e{i} = OpLabel\n"
        "%a{i} = OpFunctionCall %int %f{next} %n{i}\n%b{i} = OpFunctionCall %int %f{next} %a{i}\n"
        "OpReturnValue %b{i}\nOpFunctionEnd\n"
    )
    last = (
        f"%f{n} = OpFunction %int None %step\n%n = OpFunctionParameter %int\n%e = OpLabel\n"
        "%sum = OpIAdd %int %n %one\nOpReturnValue %sum\nOpFunctionEnd\n"
    )
    start, step = "%r = OpFunctionCall %int %f0 %one\n", "%step = OpTypeFunction %int %int\n"
    return module(start, step, each(n, function) + last)


def wide_struct(n):
    """Nothing uses it, and each member has a name and a decoration."""
    notes = each(n, 'OpMemberName %wide {i} "m{i}"\n') + each(
        n, "OpMemberDecorate %wide {i} Flat\n"
    )
    text = module(declarations=f"%wide = OpTypeStruct{' %int' * n}\n")
    return text.replace("%void =", notes + "%void =", 1)


def entry_points(n):
    lines = each(n, 'OpEntryPoint GLCompute %f{i} "f{i}"\n')
    lines += each(n, "OpExecutionMode %f{i} LocalSize 2 1 1\n")
    function = (
        "%f{i} = OpFunction %void None %fn\n%l{i} = OpLabel\n%v{i} = OpIAdd %int %one %one\n"
        "%w{i} = OpConvertSToF %float %v{i}\nOpReturn\nOpFunctionEnd\n"
    )
    text = module(declarations="%float = OpTypeFloat 32\n", functions=each(n, function))
    return text.replace("OpExecutionMode", lines + "OpExecutionMode", 1)


def one_line(n):
    return chain(n).replace("\n", " ")


# (name, maker, the larger n)
SHAPES = [
    ("a chain of values", chain, 100_000),
    ("a chain of undefined values", undefined_chain, 100_000),
    ("equal values", equal_values, 100_000),
    ("a ladder of blocks", ladder, 50_000),
    ("as many locals as selections", locals_over_blocks, 20_000),
    ("nested selections", nested_selections, 20_000),
    ("nested loops", nested_loops, 10_000),
    ("a switch", switch, 30_000),
    ("deep types", deep_types, 50_000),
    ("cyclic types", cyclic_types, 50_000),
    ("a chain of calls", calls, 20_000),
    ("a cycle of calls", recursion, 20_000),
    ("entry points", entry_points, 20_000),
    ("a chain on one line (10 MB)", one_line, 280_000),
]
