package dev.ringfort.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.ringfort.admin.AdminApi;
import dev.ringfort.operator.metrics.OperatorMetrics;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** Serves the operator's own liveness, readiness and metrics. */
final class Probes {
    private Probes() {}

    static HttpServer serve(InetSocketAddress address, BooleanSupplier ready, OperatorMetrics metrics)
            throws IOException {
        HttpServer server = HttpServer.create(address, 0);
        // Liveness asks no more than an answer: the SDK ends the process itself when a watch dies for good.
        answer(server, AdminApi.LIVE, () -> true);
        answer(server, AdminApi.READY, ready);
        server.createContext(AdminApi.METRICS, exchange -> {
            try (exchange) {
                byte[] text = metrics.text().getBytes(UTF_8);
                exchange.getResponseHeaders().set("Content-Type", OperatorMetrics.CONTENT_TYPE);
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, text.length);
                exchange.getResponseBody().write(text);
            }
        });
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
        return server;
    }

    private static void answer(HttpServer server, String path, BooleanSupplier healthy) {
        server.createContext(path, exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(
                        healthy.getAsBoolean() ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE, -1);
            }
        });
    }
}
