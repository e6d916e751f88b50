package dev.ringfort.e2e.kubelet;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Probe;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The startup, liveness and readiness probes of one running container. For its pod's thread. */
final class Probes {
    enum Health {
        STARTING,
        UNREADY,
        READY,
        FAILED
    }

    private enum Verdict {
        UNKNOWN,
        PASSING,
        FAILING
    }

    private final Container container;
    private final String address;
    private final Series startup;
    private final Series liveness;
    private final Series readiness;

    Probes(Container container, String address) {
        this.container = container;
        this.address = address;
        this.startup = new Series(container.getStartupProbe());
        this.liveness = new Series(container.getLivenessProbe());
        this.readiness = new Series(container.getReadinessProbe());
    }

    static void refuseUnsupported(Container container) {
        boolean supported = Stream.of(
                        container.getStartupProbe(), container.getLivenessProbe(), container.getReadinessProbe())
                .filter(Objects::nonNull)
                .allMatch(probe -> probe.getTcpSocket() != null
                        || (probe.getHttpGet() != null
                                && probe.getHttpGet().getScheme().equals("HTTP")));
        if (!supported) {
            throw CannotStart.unsupported("probes other than TCP and plain HTTP");
        }
    }

    /** Runs the probes that are due. */
    Health check() {
        return switch (startup.verdict == Verdict.PASSING ? Verdict.PASSING : startup.poll()) {
            case UNKNOWN -> Health.STARTING;
            case FAILING -> Health.FAILED;
            case PASSING -> {
                if (liveness.poll() == Verdict.FAILING) {
                    yield Health.FAILED;
                }
                yield readiness.poll() == Verdict.PASSING ? Health.READY : Health.UNREADY;
            }
        };
    }

    private boolean passes(Probe probe) {
        int timeout = probe.getTimeoutSeconds() * 1000;
        try {
            if (probe.getTcpSocket() != null) {
                try (var socket = new Socket()) {
                    socket.connect(
                            new InetSocketAddress(
                                    InetAddress.ofLiteral(address),
                                    port(probe.getTcpSocket().getPort())),
                            timeout);
                    return true;
                }
            }
            var get = probe.getHttpGet();
            URI uri = URI.create("http://%s:%d/".formatted(address, port(get.getPort())))
                    .resolve(get.getPath());
            var http = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
            http.setConnectTimeout(timeout);
            http.setReadTimeout(timeout);
            http.setRequestProperty("Connection", "close");
            try (var _ = http.getInputStream()) {
                return true; // A status of 400 or more has thrown.
            } finally {
                http.disconnect();
            }
        } catch (IOException e) {
            return false;
        }
    }

    private int port(IntOrString port) throws IOException {
        if (port.getIntVal() != null) {
            return port.getIntVal();
        }
        return container.getPorts().stream()
                .filter(declared -> port.getStrVal().equals(declared.getName()))
                .findFirst()
                .orElseThrow(() -> new IOException("no port is named " + port.getStrVal()))
                .getContainerPort();
    }

    /** One probe's results so far. A probe that the pod does not define always passes. */
    private final class Series {
        private final @Nullable Probe probe;
        private Instant due = Instant.now();
        private Verdict verdict = Verdict.UNKNOWN;
        private int successes;
        private int failures;

        Series(@Nullable Probe probe) {
            this.probe = probe;
            if (probe == null) {
                verdict = Verdict.PASSING;
            } else if (probe.getInitialDelaySeconds() != null) {
                due = due.plusSeconds(probe.getInitialDelaySeconds());
            }
        }

        Verdict poll() {
            if (probe == null || Instant.now().isBefore(due)) {
                return verdict;
            }
            due = Instant.now().plusSeconds(probe.getPeriodSeconds());
            boolean passed = passes(probe);
            successes = passed ? successes + 1 : 0;
            failures = passed ? 0 : failures + 1;
            if (successes >= probe.getSuccessThreshold()) {
                verdict = Verdict.PASSING;
            } else if (failures >= probe.getFailureThreshold()) {
                verdict = Verdict.FAILING;
            }
            return verdict;
        }
    }
}
