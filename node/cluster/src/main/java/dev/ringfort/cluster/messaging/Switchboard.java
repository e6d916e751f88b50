package dev.ringfort.cluster.messaging;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Link;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Network;
import dev.ringfort.core.port.Ports;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A node's side of all its calls: a messenger for each loop and a handler for each verb. Handlers are registered while
 * the node is put together, before any link is accepted; from then on it is safe on any thread.
 */
public final class Switchboard {
    private record Route<Q, A>(Verb<Q, A> verb, Handler<Q, A> handler) {}

    private final ClusterId cluster;
    private final HostId self;
    private final Network network;
    private final Clock clock;
    private final Loop control;
    private final CallMemory callMemory;
    private final Function<HostId, @Nullable InetAddress> addresses;
    private final IdentityHashMap<Loop, Messenger> messengers = new IdentityHashMap<>();
    private final Map<Integer, Route<?, ?>> routes = new HashMap<>();
    private @Nullable Gate gate;

    /** {@code callMemory} is the budget of {@link CallMemory}. */
    public Switchboard(
            ClusterId cluster,
            HostId self,
            Ports ports,
            long callMemory,
            Function<HostId, @Nullable InetAddress> addresses) {
        this.cluster = cluster;
        this.self = self;
        this.network = ports.network();
        this.clock = ports.clock();
        this.control = ports.scheduler().controlLoop();
        this.callMemory = new CallMemory(callMemory);
        this.addresses = addresses;
        routes.put(Outbound.PING.code().number, new Route<>(Outbound.PING, (nothing, _) -> completedFuture(nothing)));
        messengers.put(control, new Messenger(this, control));
        ports.scheduler().requestLoops().forEach(loop -> messengers.put(loop, new Messenger(this, loop)));
    }

    public ClusterId cluster() {
        return cluster;
    }

    public HostId self() {
        return self;
    }

    public Messenger messenger(Loop loop) {
        return requireNonNull(messengers.get(loop), "neither a request loop nor the control loop");
    }

    public Messenger controlMessenger() {
        return messenger(control);
    }

    /** Answers the verb on whichever loop a call arrives. */
    public <Q, A> void handle(Verb<Q, A> verb, Handler<Q, A> handler) {
        routes.put(verb.code().number, new Route<>(verb, handler));
    }

    /** Answers the verb on the control loop. The future may complete on any thread. */
    public <Q, A> void handleOnControl(Verb<Q, A> verb, Function<Q, CompletableFuture<A>> handler) {
        handle(
                verb,
                (question, loop) -> completedFuture(question)
                        .thenComposeAsync(handler, control)
                        .whenCompleteAsync((_, _) -> {}, loop));
    }

    /** Like a handler, the gate is set before any link is made. */
    public void guardWith(Gate gate) {
        this.gate = gate;
    }

    public Link.Listener accept(Link link) {
        return new Inbound(link, this);
    }

    @Nullable
    InetAddress addressOf(HostId host) {
        return addresses.apply(host);
    }

    Gate gate() {
        return requireNonNull(gate);
    }

    Hello hello(@Nullable HostId to) {
        return new Hello(cluster, self, to, gate().standing());
    }

    Network network() {
        return network;
    }

    long nanos() {
        return clock.nanos();
    }

    CallMemory callMemory() {
        return callMemory;
    }

    @Nullable
    Verb<?, ?> verb(int number) {
        Route<?, ?> route = routes.get(number);
        return route == null ? null : route.verb();
    }

    @SuppressWarnings("unchecked") // A number belongs to one verb, and handle() pairs it with a handler of its types.
    <Q, A> CompletableFuture<A> answer(Verb<Q, A> verb, Q question, Loop loop) {
        if (gate().isShut()) {
            return failedFuture(CallException.shutOut());
        }
        try {
            return ((Route<Q, A>) requireNonNull(routes.get(verb.code().number)))
                    .handler()
                    .answer(question, loop);
        } catch (RuntimeException failure) {
            LoggerFactory.getLogger(Switchboard.class).error("Answering {} failed", verb.code(), failure);
            return failedFuture(failure);
        }
    }
}
