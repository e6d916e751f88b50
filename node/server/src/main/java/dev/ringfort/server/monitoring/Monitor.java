package dev.ringfort.server.monitoring;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import dev.ringfort.admin.AdminApi;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.server.http.Refusal;
import dev.ringfort.server.http.Request;
import dev.ringfort.server.http.Response;
import io.prometheus.client.Collector;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/** Answers {@code /metrics}, {@code /livez} and {@code /readyz}. Safe on any thread. */
public final class Monitor {
    private static final Response FINE = new Response(HTTP_OK, "text/plain", Bytes.utf8("ok\n"));

    private final CollectorRegistry registry = new CollectorRegistry();
    private volatile boolean ready;

    public Monitor() {
        registry.register(new JvmMetrics());
    }

    public void register(Collector metrics) {
        registry.register(metrics);
    }

    public void setReady(boolean ready) {
        this.ready = ready;
    }

    public Response answer(Request request) {
        request.requireMethod("GET", "HEAD");
        return switch (request.path()) {
            case AdminApi.LIVE -> FINE;
            case AdminApi.READY -> readiness();
            case AdminApi.METRICS -> metrics();
            default -> throw new Refusal(HTTP_NOT_FOUND, "this port serves /metrics, /livez and /readyz");
        };
    }

    private Response readiness() {
        if (!ready) {
            throw new Refusal(HTTP_UNAVAILABLE, "this node does not serve CQL now");
        }
        return FINE;
    }

    private Response metrics() {
        var text = new StringWriter();
        try {
            TextFormat.write004(text, registry.metricFamilySamples());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Response(HTTP_OK, TextFormat.CONTENT_TYPE_004, Bytes.utf8(text.toString()));
    }
}
