package dev.ringfort.e2e.wire;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.internal.core.channel.ResponseCallback;
import com.datastax.oss.driver.internal.core.session.DefaultSession;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import dev.ringfort.admin.ClientSecurity;
import dev.ringfort.admin.Ports;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A v5 connection to one node that exchanges the protocol's own messages. The driver's upper layers would retry, cache and decode,
 * and so hide differences. Any thread may send.
 */
public final class Wire implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final CqlSession session;
    private final Node node;

    public Wire(InetAddress address) {
        this(address, ClientSecurity.NONE);
    }

    public Wire(InetAddress address, ClientSecurity security) {
        var target = new InetSocketAddress(address, Ports.CQL);
        CqlSessionBuilder builder = CqlSession.builder().withSslContext(security.tls());
        if (security.account() != null) {
            builder.withAuthCredentials(
                    security.account().username(), security.account().password());
        }
        session = builder.addContactPoint(target)
                .withNodeDistanceEvaluator((peer, _) -> isAt(peer, target) ? NodeDistance.LOCAL : NodeDistance.IGNORED)
                .withConfigLoader(DriverConfigLoader.programmaticBuilder()
                        .withString(DefaultDriverOption.PROTOCOL_VERSION, "V5")
                        .withString(DefaultDriverOption.LOAD_BALANCING_POLICY_CLASS, "DcInferringLoadBalancingPolicy")
                        .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, PATIENCE)
                        .withDuration(DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT, PATIENCE)
                        // A server that hangs fails the heartbeat, which ends the requests that wait for it.
                        .withDuration(DefaultDriverOption.HEARTBEAT_TIMEOUT, PATIENCE)
                        .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
                        .withBoolean(DefaultDriverOption.TIMESTAMP_GENERATOR_FORCE_JAVA_CLOCK, true)
                        .withInt(DefaultDriverOption.NETTY_IO_SIZE, 1)
                        .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                        .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                        .build())
                .build();
        node = session.getMetadata().getNodes().values().stream()
                .filter(peer -> isAt(peer, target))
                .findFirst()
                .orElseThrow();
    }

    public Message send(Message request) {
        return submit(request).orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }

    /** Does not wait. At most 1,024 requests may be unanswered; the future fails if the connection does. */
    public CompletableFuture<Message> submit(Message request) {
        var channel = ((DefaultSession) session).getChannel(node, "");
        if (channel == null) {
            return CompletableFuture.failedFuture(
                    new IllegalStateException("lost the connection to " + node.getEndPoint()));
        }
        var response = new Response();
        var _ = channel.write(request, false, Frame.NO_PAYLOAD, response).addListener(written -> {
            if (!written.isSuccess()) {
                response.onFailure(written.cause());
            }
        });
        return response.message;
    }

    @Override
    public void close() {
        session.close();
    }

    private static boolean isAt(Node node, InetSocketAddress address) {
        return node.getEndPoint().resolve().equals(address);
    }

    private static final class Response implements ResponseCallback {
        final CompletableFuture<Message> message = new CompletableFuture<>();

        @Override
        public void onResponse(Frame frame) {
            message.complete(frame.message);
        }

        @Override
        public void onFailure(Throwable failure) {
            message.completeExceptionally(failure);
        }
    }
}
