package dev.ringfort.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.ringfort.admin.AdminClient;
import dev.ringfort.operator.ledger.LedgerSecret;
import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.report.Reporter;
import dev.ringfort.operator.resource.Specs;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ActionsTest {
    /** The stand-in for the API server answers as the real one does when the object is a successor. */
    @Test
    void aDeleteNamesWhatWasObservedAndFailsOnASuccessor() throws IOException {
        List<String> requests = new CopyOnWriteArrayList<>();
        HttpServer api =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> {
                    try (exchange) {
                        String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
                        requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI() + " " + body);
                        exchange.sendResponseHeaders(HttpURLConnection.HTTP_CONFLICT, -1);
                    }
                });
        api.start();
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + api.getAddress().getPort() + "/");
        try (KubernetesClient client =
                        new KubernetesClientBuilder().withConfig(config).build();
                var admin = new AdminClient()) {
            var actions = new Actions(
                    client,
                    admin,
                    new Reporter(client, InstantSource.system()),
                    Specs.cluster("shop", "datacenters: [{name: east, nodes: 1}]"),
                    new LedgerSecret("store", new Names("shop"), null));

            assertThatThrownBy(() -> actions.take(new Step.Discard("data-0", "the-old-uid")))
                    .isInstanceOf(KubernetesClientException.class);
        } finally {
            api.stop(0);
        }

        assertThat(requests)
                .singleElement()
                .asString()
                .startsWith("DELETE /api/v1/namespaces/store/persistentvolumeclaims/data-0 ")
                .contains("\"preconditions\":{\"uid\":\"the-old-uid\"}");
    }
}
