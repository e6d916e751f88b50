package dev.ringfort.e2e.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** The part of the kubelet's API that {@code kubectl logs} needs, with {@code --tail} and {@code --previous}. */
record LogServer(KubernetesClient client, PodLogs logs) {
    private static final Pattern PATH = Pattern.compile("/containerLogs/([^/]+)/([^/]+)/[^/]+");
    private static final Pattern TAIL = Pattern.compile("tailLines=(\\d{1,9})");

    static void start(KubernetesClient client, PodLogs logs, Path keystore)
            throws IOException, GeneralSecurityException {
        char[] password = "kubelet".toCharArray();
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(keystore.toFile(), password), password);
        var tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);

        var server = HttpsServer.create(
                new InetSocketAddress(InetAddress.ofLiteral(Addresses.HOST), Addresses.KUBELET_PORT), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", new LogServer(client, logs)::handle);
        server.start();
    }

    private void handle(HttpExchange exchange) throws IOException {
        Matcher path = PATH.matcher(exchange.getRequestURI().getPath());
        String query = Objects.toString(exchange.getRequestURI().getQuery(), "");
        if (!path.matches() || query.contains("follow=true")) {
            reply(
                    exchange,
                    HttpURLConnection.HTTP_BAD_REQUEST,
                    "the kubelet stand-in only serves logs, without --follow");
            return;
        }
        Pod pod =
                client.pods().inNamespace(path.group(1)).withName(path.group(2)).require();
        int restarts = pod.getStatus().getContainerStatuses().stream()
                .mapToInt(ContainerStatus::getRestartCount)
                .sum();
        Path file = logs.file(pod, query.contains("previous=true") ? restarts - 1 : restarts);
        if (!Files.exists(file)) {
            reply(exchange, HttpURLConnection.HTTP_BAD_REQUEST, "that container has not been started");
            return;
        }
        var lines = new String(Files.readAllBytes(file), UTF_8)
                .lines()
                .map(line -> line + "\n")
                .toList();
        Matcher tail = TAIL.matcher(query);
        int from = tail.find() ? Math.max(0, lines.size() - Integer.parseInt(tail.group(1))) : 0;
        reply(exchange, HttpURLConnection.HTTP_OK, String.join("", lines.subList(from, lines.size())));
    }

    private static void reply(HttpExchange exchange, int status, String text) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "text/plain");
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(text.getBytes(UTF_8));
        }
    }
}
