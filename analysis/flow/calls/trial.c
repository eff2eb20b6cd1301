/* The control flow of a trial. Paths wait at the blocks that they have come to, and the earliest
 * goes on. The order of a Cfg makes all paths to a block arrive before it runs. */
#include "analysis/flow/branch.h"
#include "analysis/flow/calls/trial_state.h"

/* A call that lies deeper is judged by its summary. Past the other limits the trial fails. */
enum { MAX_CALL_DEPTH = 32, MAX_WAITING = 32, MAX_OPEN_LOOPS = 8, OPERANDS_PER_STEP = 8 };

#define BLOCK_RETURNED UINT32_MAX

typedef struct Arrival {
    uint64_t turn;
    BlockRef block; /* or BLOCK_RETURNED */
    bool is_back_edge;
    TrialMemory memory;
    const Value **phis; /* or the one value that is returned */
    uint32_t phi_count;
} Arrival;

typedef struct OpenLoop {
    LoopRef loop;
    uint32_t started_at; /* the first step of this iteration, or of the first that had an exit */
    uint32_t forgotten;  /* how many cells, plus one, once it has begun to forget */
    bool has_exit;
} OpenLoop;

/* The run of one function, or of one loop. */
typedef struct Activation {
    Trial *trial;
    const Cfg *cfg;
    LoopRef goal; /* the loop that is all to run, or 0 */
    Edge exit;    /* from that */
    const Value *result;
    uint32_t waiting_count, open_count;
    Arrival waiting[MAX_WAITING];
    OpenLoop open[MAX_OPEN_LOOPS];
} Activation;

static void start(Activation *run, Trial *trial, const Cfg *cfg, LoopRef goal) {
    memset(run, 0, offsetof(Activation, waiting));
    run->trial = trial;
    run->cfg = cfg;
    run->goal = goal;
    trial->has_failed |= cfg->incomplete;
}

/* Edges */

/* The path takes the trial's memory with it, or a copy if another path will follow. */
static void arrive(Activation *run, Arrival arrival, bool is_last) {
    Trial *trial = run->trial;
    for (Arrival *other = run->waiting; other < run->waiting + run->waiting_count; other++) {
        if (other->turn != arrival.turn)
            continue;
        trial_meet_memory(trial, &other->memory);
        for (uint32_t i = 0; i < other->phi_count; i++)
            other->phis[i] = value_meet(&trial->arena, other->phis[i], arrival.phis[i]);
        return;
    }
    if (run->waiting_count == MAX_WAITING) {
        trial->has_failed = true;
        return;
    }
    arrival.memory = is_last ? trial->memory : trial_copy_memory(trial);
    run->waiting[run->waiting_count++] = arrival;
}

/* The next phi of a block, which may follow debug instructions; or 0. */
static InstRef next_phi(const Ir *ir, InstRef inst) {
    do
        inst = ir_next(ir, inst);
    while (ir_inst(ir, inst)->flags & INST_DEBUG);
    return ir_inst(ir, inst)->opcode == SpvOpPhi ? inst : 0;
}

static const Value *value_passed(Trial *trial, IdRef id) {
    TrialValue datum = trial_operand(trial, id);
    trial->has_failed |= trial_is_followed(datum);
    return datum.value;
}

static const Value *incoming(Trial *trial, InstRef phi, IdRef from) {
    const Ir *ir = trial_ir(trial);
    trial_spend(trial, ir_arg_count(ir, phi) / OPERANDS_PER_STEP);
    for (uint32_t i = 0; i + 1 < ir_arg_count(ir, phi); i += 2)
        if (ir_arg_id(ir, phi, i + 1) == from)
            return value_passed(trial, ir_arg_id(ir, phi, i));
    return NULL;
}

/* A back edge has its turn after all blocks of its loop, and before those of outer loops. */
static void take_edge(Activation *run, BlockRef from, BlockRef to, bool is_last) {
    Trial *trial = run->trial;
    const Ir *ir = trial_ir(trial);
    const Cfg *cfg = run->cfg;
    Arrival arrival = {.turn = map_pair(to * 2, 0), .block = to, .is_back_edge = to <= from};
    if (arrival.is_back_edge)
        arrival.turn = map_pair(cfg->loops[cfg->blocks[to].loop].last * 2 + 1, ~(uint32_t)to);
    trial->has_failed |= !to || cfg->blocks[to].irreducible;
    for (uint32_t i = 0; i < run->open_count; i++)
        run->open[i].has_exit |= !cfg_loop_contains(cfg, run->open[i].loop, to);
    if (run->goal && !cfg_loop_contains(cfg, run->goal, to)) {
        trial->has_failed |= !is_last || run->waiting_count;
        run->exit = (Edge){from, to};
        return;
    }
    InstRef label = cfg->blocks[to].label;
    for (InstRef phi = label; !trial->has_failed && (phi = next_phi(ir, phi));)
        arrival.phi_count += trial_spend(trial, 1);
    if (trial->has_failed)
        return;
    if (arrival.phi_count)
        arrival.phis = ARENA_NEW(&trial->arena, const Value *, arrival.phi_count);
    InstRef phi = label;
    for (uint32_t i = 0; i < arrival.phi_count; i++) {
        phi = next_phi(ir, phi);
        arrival.phis[i] = incoming(trial, phi, ir_inst(ir, cfg->blocks[from].label)->result);
    }
    arrive(run, arrival, is_last);
}

/* The one successor that the terminator goes to, or 0. */
static BlockRef decide(Activation *run, const Block *block) {
    Trial *trial = run->trial;
    const Ir *ir = trial_ir(trial);
    if (block->successors.count == 1)
        return block->successors.items[0];
    const Value *choice = trial_operand(trial, ir_arg_id(ir, block->terminator, 0)).value;
    trial_spend(trial, ir_arg_count(ir, block->terminator) / OPERANDS_PER_STEP);
    BlockRef taken = branch_taken(run->cfg, ir, block->terminator, choice);
    if (taken && choice->assumes && !trial->may_assume) {
        trial->withheld = true;
        return 0;
    }
    trial->assumes |= taken ? choice->assumes : 0;
    return taken;
}

static void leave_block(Activation *run, BlockRef from) {
    Trial *trial = run->trial;
    const Ir *ir = trial_ir(trial);
    const Block *block = &run->cfg->blocks[from];
    unsigned opcode = ir_inst(ir, block->terminator)->opcode;
    if (opcode == SpvOpReturn || opcode == SpvOpReturnValue) {
        const Value **result = ARENA_NEW(&trial->arena, const Value *, 1);
        if (opcode == SpvOpReturnValue)
            *result = value_passed(trial, ir_arg_id(ir, block->terminator, 0));
        arrive(
            run,
            (Arrival){.turn = UINT64_MAX, .block = BLOCK_RETURNED, .phis = result, .phi_count = 1},
            true);
        return;
    }
    BlockRef taken = block->successors.count ? decide(run, block) : 0;
    if (taken)
        take_edge(run, from, taken, true);
    for (uint32_t i = 0; !taken && i < block->successors.count && !trial->has_failed; i++)
        take_edge(run, from, block->successors.items[i], i + 1 == block->successors.count);
}

/* Loops */

/* Once a path has left a loop while another goes round, its iterations cannot be counted. The next
 * then starts without all that may change, and so stands for them all. False if it already has. */
static bool go_round(Activation *run, Arrival *arrival) {
    Trial *trial = run->trial;
    OpenLoop *loop = &run->open[run->open_count - 1];
    if (!loop->has_exit) {
        loop->started_at = trial->steps + 1;
        return true;
    }
    uint32_t forgotten = trial_forget_written(trial, loop->started_at) + 1;
    for (uint32_t i = 0; i < arrival->phi_count; i++)
        arrival->phis[i] = NULL;
    bool is_new = forgotten != loop->forgotten;
    loop->forgotten = forgotten;
    return is_new;
}

/* False if the block need not run. */
static bool enter_block(Activation *run, Arrival *arrival) {
    Trial *trial = run->trial;
    const Cfg *cfg = run->cfg;
    while (run->open_count &&
           !cfg_loop_contains(cfg, run->open[run->open_count - 1].loop, arrival->block))
        run->open_count--;
    LoopRef headed = loop_headed_by(cfg, arrival->block);
    if (arrival->is_back_edge) {
        trial->has_failed |= !run->open_count || run->open[run->open_count - 1].loop != headed;
        return !trial->has_failed && go_round(run, arrival);
    }
    trial->has_failed |= headed && run->open_count == MAX_OPEN_LOOPS;
    if (headed && !trial->has_failed)
        run->open[run->open_count++] = (OpenLoop){.loop = headed, .started_at = trial->steps + 1};
    return !trial->has_failed;
}

/* Blocks and calls */

/* NOLINTBEGIN(misc-no-recursion): MAX_CALL_DEPTH bounds it. */

static void run_call(Trial *trial, InstRef call);

static TrialValue moved(Trial *trial, InstRef inst, const Value *value) {
    Mode mode = value ? globals_mode(trial->summaries->globals, inst) : 0;
    return (TrialValue){.value = parts_move(&trial->arena, value, mode)};
}

static void run_block(Activation *run, const Arrival *arrival) {
    Trial *trial = run->trial;
    const Ir *ir = trial_ir(trial);
    const Block *block = &run->cfg->blocks[arrival->block];
    InstRef ref = block->label;
    for (uint32_t i = 0; i < arrival->phi_count; i++) {
        ref = next_phi(ir, ref);
        trial_define(trial, ref, moved(trial, ref, arrival->phis[i]));
    }
    if (arrival->is_back_edge && run->cfg->blocks[arrival->block].loop == run->goal)
        trial->has_failed |= !trial->around.is_worth_going_on(trial->around.data, trial);
    while (trial_spend(trial, 1) && (ref = ir_next(ir, ref)) != block->terminator) {
        const Inst *inst = ir_inst(ir, ref);
        if (inst->flags & INST_OPAQUE || ir_is_duplicate(ir, inst->result))
            trial->has_failed = true;
        else if (inst->opcode == SpvOpFunctionCall)
            run_call(trial, ref);
        else if (!(inst->flags & INST_DEBUG) && ref != block->merge && !ir_is_global(ir, ref))
            trial_inst(trial, ref);
    }
    if (!trial->has_failed)
        leave_block(run, arrival->block);
}

/* True if a path has returned. The trial's memory is then what all such paths agree on. */
static bool run_blocks(Activation *run) {
    Trial *trial = run->trial;
    while (run->waiting_count && !trial->has_failed) {
        Arrival *first = run->waiting;
        for (Arrival *other = first; other < run->waiting + run->waiting_count; other++)
            first = other->turn < first->turn ? other : first;
        Arrival arrival = *first;
        *first = run->waiting[--run->waiting_count];
        trial->memory = arrival.memory;
        if (arrival.block == BLOCK_RETURNED) {
            run->result = arrival.phis[0];
            return true;
        }
        if (enter_block(run, &arrival))
            run_block(run, &arrival);
    }
    return false;
}

/* The parameters have their values. A function that never returns fails the trial. */
static const Value *run_function(Trial *trial, InstRef function) {
    Callee *callee = summary_find(trial->summaries, function);
    if (!callee->cfg)
        callee->cfg = cfg_build(&callee->arena, trial_ir(trial), function);
    Activation run;
    start(&run, trial, callee->cfg, 0);
    arrive(&run, (Arrival){.block = 1}, true);
    trial->has_failed |= !run_blocks(&run);
    return moved(trial, function, run.result).value;
}

static InstRef next_parameter(const Ir *ir, InstRef inst) {
    do
        inst = ir_next(ir, inst);
    while (ir_inst(ir, inst)->opcode != SpvOpFunctionParameter);
    return inst;
}

static void bind(Trial *trial, InstRef parameter, TrialValue argument) {
    const Globals *globals = trial->summaries->globals;
    IdRef id = ir_inst(globals->ir, parameter)->result;
    if (!argument.address) {
        trial_define(trial, parameter, moved(trial, parameter, argument.value));
        return;
    }
    Address *address = arena_copy(&trial->arena, argument.address, 1, sizeof *address);
    address->mode |= globals_mode(globals, parameter);
    if (pins_name(&globals->pins, id)) {
        address->name = id;
        address->name_depth = address->indices.count;
    }
    trial_define(trial, parameter, (TrialValue){.address = address});
}

static bool knows_an_input(Trial *trial, InstRef call, const Summary *summary) {
    const Ir *ir = trial_ir(trial);
    bool knows = false;
    for (uint32_t i = 1; i < ir_arg_count(ir, call); i++) {
        TrialValue argument = trial_operand(trial, ir_arg_id(ir, call, i));
        Usage usage = summary_usage(ir, summary, ir_arg(ir, call, i));
        trial->has_failed |= trial_is_followed(argument) && usage & USAGE_ESCAPES;
        knows =
            knows || argument.value || (usage & USAGE_READS && trial_load(trial, argument.address));
    }
    GLOBAL_SET_EACH (number, &summary->reads)
        knows = knows || (trial_spend(trial, 1) && trial_contents(trial, number));
    return knows;
}

static void run_call(Trial *trial, InstRef call) {
    const Ir *ir = trial_ir(trial);
    const Summary *summary = summary_of_call(trial->summaries, call);
    const Value *result = NULL;
    bool knows = knows_an_input(trial, call, summary);
    if (!trial_spend(trial, ir_arg_count(ir, call)))
        return;
    if (summary_is_worth_folding(summary, knows) && trial->depth < MAX_CALL_DEPTH) {
        InstRef function = calls_callee(ir, call), parameter = function;
        if (!trial->depth)
            array_push(&trial->entered, function);
        for (uint32_t i = 1; i < ir_arg_count(ir, call); i++) {
            parameter = next_parameter(ir, parameter);
            bind(trial, parameter, trial_operand(trial, ir_arg_id(ir, call, i)));
        }
        trial->depth++;
        result = run_function(trial, function);
        trial->depth--;
    } else {
        for (uint32_t i = 1; i < ir_arg_count(ir, call); i++)
            if (type_is(type_of(ir, ir_arg_id(ir, call, i)), TYPE_POINTER) &&
                summary_usage(ir, summary, ir_arg(ir, call, i)) & USAGE_WRITES)
                trial_forget(trial, ir_arg_id(ir, call, i));
        trial_forget_globals(trial, &summary->writes);
    }
    trial_define(trial, call, moved(trial, call, result));
}

/* NOLINTEND(misc-no-recursion) */

bool trial_call(Trial *trial, InstRef call) {
    run_call(trial, call);
    return !trial->has_failed;
}

Edge trial_loop(Trial *trial, const Cfg *cfg, BlockRef from, LoopRef loop) {
    Activation run;
    start(&run, trial, cfg, loop);
    take_edge(&run, from, cfg->loops[loop].header, true);
    run_blocks(&run);
    return trial->has_failed ? (Edge){0} : run.exit;
}

bool trial_function(Trial *trial, InstRef function) {
    const Ir *ir = trial_ir(trial);
    const Summary *summary = &summary_find(trial->summaries, function)->summary;
    uint32_t first = trial->summaries->globals->followed.count;
    trial->around.parameter_end = first + summary->parameter_count;
    InstRef parameter = function;
    for (uint32_t i = 0; i < summary->parameter_count; i++) {
        parameter = next_parameter(ir, parameter);
        IdRef id = ir_inst(ir, parameter)->result;
        if (type_is(type_of(ir, id), TYPE_POINTER))
            trial_define(trial, parameter,
                         (TrialValue){.address = trial_address(trial, id, first + i)});
    }
    bool knows = run_function(trial, function);
    for (uint32_t variable = 0; variable < trial->around.parameter_end; variable++)
        knows = knows || (trial_has_written(trial, variable) && trial_contents(trial, variable));
    return knows && !trial->has_failed;
}
