package dev.ringfort.server.http;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.ringfort.core.bytes.Bytes;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One port on each of a node's addresses. Every request has a virtual thread of its own, so routes may wait. */
public final class HttpPort implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HttpPort.class);
    private static final int NO_BODY = -1;

    private final List<HttpServer> servers = new ArrayList<>();
    private final Function<Request, Response> routes;

    /**
     * Throws an {@link UncheckedIOException} that names the address if one cannot be bound.
     *
     * @param tls null for plain HTTP. A caller need show no certificate, but this must accept one that it does show
     */
    public HttpPort(
            List<InetAddress> addresses, int port, @Nullable SSLContext tls, Function<Request, Response> routes) {
        this.routes = routes;
        for (InetAddress address : addresses) {
            var local = new InetSocketAddress(address, port);
            try {
                HttpServer server = tls == null ? HttpServer.create(local, 0) : secure(local, tls);
                server.createContext("/", this::serve);
                server.setExecutor(Thread.ofVirtual().name("http-" + port)::start);
                server.start();
                servers.add(server);
            } catch (IOException e) {
                close();
                throw new UncheckedIOException(
                        "Cannot listen on %s: %s.".formatted(NetUtil.toSocketAddressString(local), e.getMessage()), e);
            }
        }
    }

    @Override
    public void close() {
        servers.forEach(server -> server.stop(0));
    }

    private static HttpServer secure(InetSocketAddress local, SSLContext tls) throws IOException {
        HttpsServer server = HttpsServer.create(local, 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters asking = tls.getDefaultSSLParameters();
                asking.setWantClientAuth(true);
                parameters.setSSLParameters(asking);
            }
        });
        return server;
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Response response = respond(exchange);
            Bytes body = exchange.getRequestMethod().equals("HEAD") ? Bytes.EMPTY : response.body();
            exchange.getResponseHeaders().set("Content-Type", response.contentType());
            exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
            exchange.sendResponseHeaders(response.status(), body.isEmpty() ? NO_BODY : body.length());
            if (!body.isEmpty()) {
                exchange.getResponseBody().write(body.array(), body.offset(), body.length());
            }
        }
    }

    private Response respond(HttpExchange exchange) throws IOException {
        try {
            return routes.apply(new Request(exchange));
        } catch (Refusal refusal) {
            return Response.failure(refusal.status(), String.valueOf(refusal.getMessage()));
        } catch (RuntimeException | Error e) {
            LOG.error("{} {} failed.", exchange.getRequestMethod(), exchange.getRequestURI(), e);
            return Response.failure(HttpURLConnection.HTTP_INTERNAL_ERROR, "the node failed: " + e);
        }
    }
}
