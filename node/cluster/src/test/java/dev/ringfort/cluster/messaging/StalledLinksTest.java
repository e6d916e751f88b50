package dev.ringfort.cluster.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Network;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.sim.SimulatedDisk;
import dev.ringfort.core.sim.SimulatedLink;
import dev.ringfort.core.sim.SimulatedNetwork;
import dev.ringfort.core.sim.SimulatedScheduler;
import dev.ringfort.core.sim.Simulation;
import java.net.InetAddress;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StalledLinksTest {
    private static final Verb<Nothing, Nothing> ACT =
            new Verb<>(Verb.Code.WRITE, Codec.NOTHING, Codec.NOTHING, Duration.ofSeconds(5));

    private final Simulation simulation = new Simulation(1);
    private final SimulatedNetwork network = new SimulatedNetwork(simulation);
    private final ClusterId cluster = new ClusterId(new UUID(1, 1));
    private final InetAddress calleeAddress = InetAddress.ofLiteral("10.0.0.2");
    private final Switchboard caller = switchboard(InetAddress.ofLiteral("10.0.0.1"));
    private final Switchboard callee = switchboard(calleeAddress);
    private int effects;

    @ParameterizedTest
    @CsvSource({"3, 2", "13, 1", "90, 1"})
    void aCallTakesEffectOnlyIfItsLinkStalledBriefly(int seconds, int expected) {
        callee.handle(ACT, (nothing, _) -> {
            effects++;
            return CompletableFuture.completedFuture(nothing);
        });
        call();
        simulation.runFor(Duration.ofMinutes(1));

        network.links().stream()
                .filter(SimulatedLink::isCalling)
                .forEach(link -> link.stall(Duration.ofSeconds(seconds)));
        call();
        simulation.runFor(Duration.ofMinutes(3));

        assertThat(effects).isEqualTo(expected);
    }

    private void call() {
        Messenger messenger = caller.controlMessenger();
        messenger.loop().execute(() -> Futures.forget(messenger.ask(callee.self(), ACT, Nothing.NOTHING)));
    }

    private Switchboard switchboard(InetAddress address) {
        var scheduler = new SimulatedScheduler(simulation);
        Network host = network.attach(address, scheduler);
        var ports = new Ports(
                simulation.clock(), simulation.random(), scheduler, new SimulatedDisk(simulation.random()), host);
        var switchboard =
                new Switchboard(cluster, HostId.random(simulation.random()), ports, 1 << 20, _ -> calleeAddress);
        switchboard.guardWith(new OpenGate());
        host.listen(switchboard::accept);
        return switchboard;
    }

    private record OpenGate() implements Gate {
        @Override
        public Bytes standing() {
            return Bytes.EMPTY;
        }

        @Override
        public long generation() {
            return 0;
        }

        @Override
        public Admission admit(HostId peer, Bytes standing) {
            return Admission.FULL;
        }

        @Override
        public boolean isShut() {
            return false;
        }
    }
}
