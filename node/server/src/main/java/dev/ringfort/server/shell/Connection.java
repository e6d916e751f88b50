package dev.ringfort.server.shell;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.NoNodeAvailableException;
import com.datastax.oss.driver.api.core.NodeUnavailableException;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.connection.ClosedConnectionException;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.QueryTrace;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.EndPoint;
import com.datastax.oss.driver.api.core.servererrors.CoordinatorException;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.datastax.oss.driver.api.core.servererrors.WriteFailureException;
import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import dev.ringfort.admin.ClientSecurity;
import dev.ringfort.admin.tls.Trust;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.server.protocol.message.Handshake;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * A driver session that sends everything to one node. What the user sees of {@code system.local} or of a LOCAL_*
 * level is then that node's view, and the shell works through a forwarded port, where no other node can be reached.
 */
public final class Connection implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(60);

    private final String name;
    private final CqlSession session;

    /** Connects, or throws a {@link ShellException} that says why it could not. */
    public Connection(InetSocketAddress node, ClientSecurity security, @Nullable QueryConsistency consistency) {
        name = NetUtil.toSocketAddressString(node);
        if (security.tls() == null
                && security.account() != null
                && !node.getAddress().isLoopbackAddress()) {
            throw new ShellException(
                    "beyond loopback, as to " + name + ", a password is sent only over TLS; give --credentials");
        }
        // The driver reports a refused connection only as a closed channel.
        try (var probe = new Socket()) {
            probe.connect(node, (int) CONNECT_TIMEOUT.toMillis());
        } catch (IOException e) {
            throw new ShellException(
                    "cannot connect to %s (%s); is a node running there?".formatted(name, e.getMessage()), e);
        }
        try {
            session = builder(node, security, consistency)
                    .addContactPoint(node)
                    .withNodeDistanceEvaluator(
                            (other, _) -> other.getEndPoint().resolve().equals(node) ? null : NodeDistance.IGNORED)
                    .withConfigLoader(configuration())
                    .build();
        } catch (DriverException e) {
            throw new ShellException(explainRefusal(unwrap(e), security), e);
        }
    }

    private static CqlSessionBuilder builder(
            InetSocketAddress node, ClientSecurity security, @Nullable QueryConsistency consistency) {
        CqlSessionBuilder builder = consistency == null
                ? CqlSession.builder()
                : new StartupOption(Handshake.QUERY_CONSISTENCY, consistency.inRequest());
        if (security.account() != null) {
            builder.withAuthCredentials(
                    security.account().username(), security.account().password());
        }
        SSLContext tls = security.tls();
        // The driver's own factory would check the name that a reverse lookup gives, and not the one that was typed.
        return tls == null
                ? builder
                : builder.withSslEngineFactory(new ProgrammaticSslEngineFactory(tls) {
                    @Override
                    public SSLEngine newSslEngine(EndPoint ignored) {
                        SSLEngine engine = tls.createSSLEngine(node.getHostString(), node.getPort());
                        engine.setUseClientMode(true);
                        SSLParameters parameters = engine.getSSLParameters();
                        parameters.setEndpointIdentificationAlgorithm("HTTPS");
                        engine.setSSLParameters(parameters);
                        return engine;
                    }
                });
    }

    private String explainRefusal(Throwable failure, ClientSecurity security) {
        if (failure instanceof AuthenticationException) {
            return security.account() == null
                    ? name + " needs a login; give --username"
                    : "cannot log in at %s: %s"
                            .formatted(
                                    name,
                                    String.valueOf(failure.getMessage())
                                            .replaceFirst(".*?replied with '(.*)' to AuthResponse request.*", "$1"));
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SSLException) {
                return "no TLS with %s (%s); does it have the same --credentials?"
                        .formatted(
                                name,
                                cause instanceof NotSslRecordException
                                        ? "it does not use TLS"
                                        : Trust.complaint(cause));
            }
        }
        String message = String.valueOf(failure.getMessage());
        return security.tls() == null && message.contains("needs TLS")
                ? name + " needs TLS; give --credentials"
                : "cannot speak CQL with %s: %s".formatted(name, message);
    }

    /** Names a keyspace exactly, as a quoted name would. */
    public void use(String keyspace) {
        execute(SimpleStatement.newInstance(
                "USE " + CqlIdentifier.fromInternal(keyspace).asCql(false)));
    }

    String name() {
        return name;
    }

    Optional<String> keyspace() {
        return session.getKeyspace().map(CqlIdentifier::asInternal);
    }

    AsyncResultSet execute(SimpleStatement statement) {
        return answer(session.executeAsync(statement));
    }

    AsyncResultSet nextPage(AsyncResultSet page) {
        return answer(page.fetchNextPage());
    }

    QueryTrace trace(ExecutionInfo request) {
        return answer(request.getQueryTraceAsync());
    }

    @Override
    public void close() {
        session.close();
    }

    private <T> T answer(CompletionStage<T> request) {
        try {
            return request.toCompletableFuture().get();
        } catch (ExecutionException e) {
            throw new ShellException(explain(unwrap(requireNonNull(e.getCause()))), e);
        } catch (InterruptedException e) {
            throw new ShellException("stopped waiting; the statement may still take effect", e);
        }
    }

    private String explain(Throwable failure) {
        return switch (failure) {
            // The driver drops the node's own words for these two.
            case ReadFailureException _, WriteFailureException _ ->
                errorClass((CoordinatorException) failure) + ": " + failure.getMessage()
                        + ". The replicas' logs and `ringfort admin tablestats` say why.";
            case CoordinatorException refusal -> errorClass(refusal) + ": " + refusal.getMessage();
            case NoNodeAvailableException _, NodeUnavailableException _ ->
                "no connection to %s; the statement was not sent".formatted(name);
            case ClosedConnectionException _ ->
                "lost the connection to %s; the statement may have taken effect".formatted(name);
            case DriverTimeoutException _ ->
                "no answer from %s in %d s; the statement may still take effect"
                        .formatted(name, REQUEST_TIMEOUT.toSeconds());
            default -> String.valueOf(failure.getMessage());
        };
    }

    private static String errorClass(CoordinatorException refusal) {
        return refusal.getClass().getSimpleName().replace("Exception", "").replace("InvalidQuery", "InvalidRequest");
    }

    /** The driver wraps a node's error once it has no other node to try. */
    private static Throwable unwrap(Throwable failure) {
        return failure instanceof AllNodesFailedException all
                ? all.getAllErrors().values().stream()
                        .flatMap(List::stream)
                        .findFirst()
                        .orElse(failure)
                : failure;
    }

    private static DriverConfigLoader configuration() {
        return DriverConfigLoader.programmaticBuilder()
                .withString(DefaultDriverOption.PROTOCOL_VERSION, "V5")
                .withString(DefaultDriverOption.LOAD_BALANCING_POLICY_CLASS, "BasicLoadBalancingPolicy")
                .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, REQUEST_TIMEOUT)
                .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, CONNECT_TIMEOUT)
                .withDuration(DefaultDriverOption.CONNECTION_SET_KEYSPACE_TIMEOUT, CONNECT_TIMEOUT)
                .withDuration(DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT, CONNECT_TIMEOUT)
                .withDuration(DefaultDriverOption.RECONNECTION_MAX_DELAY, Duration.ofSeconds(2))
                .withBoolean(DefaultDriverOption.REQUEST_LOG_WARNINGS, false)
                .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
                .withBoolean(DefaultDriverOption.METADATA_TOKEN_MAP_ENABLED, false)
                .withBoolean(DefaultDriverOption.TIMESTAMP_GENERATOR_FORCE_JAVA_CLOCK, true)
                .withInt(DefaultDriverOption.NETTY_IO_SIZE, 1)
                .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                .build();
    }
}
