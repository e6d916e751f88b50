package dev.ringfort.cluster.messaging;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.port.Loop;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * The calls that await an answer from one place, and their timeouts. Only its loop may touch it.
 *
 * <p>Time is counted in sweeps, not read from a clock, so a pause of this process is not held against its peers.
 */
final class OpenCalls {
    private static final Duration SWEEP = Duration.ofMillis(100);
    private static final long SWEEP_MILLIS = SWEEP.toMillis();
    private static final int SWEEPS_THAT_MAKE_A_LAG = 5;

    static final class Call<A> extends CompletableFuture<A> {
        final long id;
        private final Verb<?, A> verb;
        private final long lastSweep;
        private int charge;

        private Call(long id, Verb<?, A> verb, long lastSweep) {
            this.id = id;
            this.verb = verb;
            this.lastSweep = lastSweep;
        }
    }

    private final Loop loop;
    private final CallMemory memory;
    private final Runnable onSilence;
    private final Map<Long, Call<?>> calls = new HashMap<>();
    private long nextId;
    private long sweeps;
    private long lastHeard;
    private long held;
    private boolean lag;
    private boolean sweeping;

    /** Runs {@code onSilence} when a call times out and nothing at all was answered while it was open. */
    OpenCalls(Loop loop, CallMemory memory, Runnable onSilence) {
        this.loop = loop;
        this.memory = memory;
        this.onSilence = onSilence;
    }

    <A> Call<A> open(Verb<?, A> verb) {
        var call = new Call<A>(nextId++, verb, sweeps + patience(verb));
        calls.put(call.id, call);
        if (!sweeping) {
            sweeping = true;
            loop.schedule(SWEEP, this::sweep);
        }
        return call;
    }

    /** Counts so many bytes as held until the call ends. */
    void charge(Call<?> call, int bytes) {
        call.charge = bytes;
        held += bytes;
        memory.add(bytes);
    }

    long held() {
        return held;
    }

    /** Whether some call has been open for half a second. */
    boolean lag() {
        return lag;
    }

    <A> void answer(Call<A> call, A answer) {
        close(call);
        call.complete(answer);
    }

    /** An answer that comes after its call has timed out is dropped. */
    void answer(long id, Bytes encoded) {
        lastHeard = sweeps;
        Call<?> call = calls.get(id);
        if (call != null) {
            decodeAndAnswer(call, encoded);
        }
    }

    void fail(long id, Throwable failure) {
        lastHeard = sweeps;
        Call<?> call = calls.get(id);
        if (call != null) {
            close(call);
            call.completeExceptionally(failure);
        }
    }

    void failAll(CallException failure) {
        List.copyOf(calls.keySet()).forEach(id -> fail(id, failure));
    }

    private <A> void decodeAndAnswer(Call<A> call, Bytes encoded) {
        answer(call, call.verb.answer().reader().apply(new Decoder(encoded)));
    }

    private void sweep() {
        sweeps++;
        boolean silent = false;
        for (Call<?> call :
                calls.values().stream().filter(each -> each.lastSweep < sweeps).toList()) {
            close(call);
            silent |= lastHeard <= firstSweep(call);
            String message = "no answer to " + call.verb.code() + " in "
                    + call.verb.timeout().toMillis() + " ms";
            call.completeExceptionally(new CallException(CallException.Reason.TIMED_OUT, message));
        }
        if (silent) {
            onSilence.run();
        }
        lag = calls.values().stream().anyMatch(call -> sweeps - firstSweep(call) >= SWEEPS_THAT_MAKE_A_LAG);
        sweeping = !calls.isEmpty();
        if (sweeping) {
            loop.schedule(SWEEP, this::sweep);
        }
    }

    private void close(Call<?> call) {
        calls.remove(call.id);
        if (call.charge > 0) {
            held -= call.charge;
            memory.add(-call.charge);
            call.charge = 0;
        }
    }

    private static long firstSweep(Call<?> call) {
        return call.lastSweep - patience(call.verb);
    }

    private static long patience(Verb<?, ?> verb) {
        return verb.timeout().toMillis() / SWEEP_MILLIS;
    }
}
