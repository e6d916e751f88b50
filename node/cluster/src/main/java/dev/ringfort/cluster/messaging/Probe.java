package dev.ringfort.cluster.messaging;

import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Link;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Network;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/** Asks who is at an address, which is all that a node can do with a seed before it knows the seed's host id. */
public final class Probe implements Link.Listener {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    public record Found(InetAddress address, ClusterId cluster, HostId id) {}

    private final InetAddress address;
    private final CompletableFuture<Optional<Found>> outcome = new CompletableFuture<>();

    private Probe(InetAddress address) {
        this.address = address;
    }

    /** Called on the loop, and completes there: with nothing if no enrolled node answers. */
    public static CompletableFuture<Optional<Found>> ask(Network network, Loop loop, HostId self, InetAddress address) {
        var probe = new Probe(address);
        Link link = network.connect(loop, address, probe);
        link.send(new Hello(null, self, null, Bytes.EMPTY).toFrame());
        loop.schedule(TIMEOUT, () -> probe.closed("no answer"));
        return probe.outcome.whenComplete((_, _) -> link.close());
    }

    @Override
    public void received(Bytes frame) {
        try {
            Hello hello = Hello.fromFrame(frame);
            outcome.complete(Optional.ofNullable(hello.cluster()).map(id -> new Found(address, id, hello.from())));
        } catch (MalformedException stranger) {
            LoggerFactory.getLogger(Probe.class).warn("Seed {}: {}", address.getHostAddress(), stranger.getMessage());
            closed("not a node");
        }
    }

    @Override
    public void closed(String reason) {
        outcome.complete(Optional.empty());
    }
}
