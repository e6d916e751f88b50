package dev.ringfort.cluster.consensus;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import io.microraft.statemachine.StateMachine;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Raft's state machine: the value. Its snapshot is one chunk. Only for the register's loop. */
final class ValueMachine implements StateMachine {
    private final Consumer<Versioned> reached;
    /** Every log follows a snapshot, as the founder starts with one; so no command comes before the first value. */
    private @Nullable Versioned current;

    ValueMachine(Consumer<Versioned> reached) {
        this.reached = reached;
    }

    @Override
    public Object runOperation(long commitIndex, Object operation) {
        if (operation instanceof Command.CompareAndSet(long expected, Bytes value)
                && expected == requireNonNull(current).version()) {
            reach(new Versioned(expected + 1, value));
        }
        return requireNonNull(current);
    }

    @Override
    public void takeSnapshot(long commitIndex, Consumer<Object> chunks) {
        chunks.accept(requireNonNull(current));
    }

    @Override
    public void installSnapshot(long commitIndex, List<Object> chunks) {
        reach((Versioned) chunks.getFirst());
    }

    @Override
    public Object getNewTermOperation() {
        return new Command.NewTerm();
    }

    /** The value that these further operations would leave. */
    Optional<Versioned> after(List<Object> operations) {
        var trial = new ValueMachine(_ -> {});
        trial.current = current;
        if (current != null) {
            operations.forEach(operation -> trial.runOperation(0, operation));
        }
        return Optional.ofNullable(trial.current);
    }

    private void reach(Versioned value) {
        current = value;
        reached.accept(value);
    }
}
