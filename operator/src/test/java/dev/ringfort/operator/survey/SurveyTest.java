package dev.ringfort.operator.survey;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.ringfort.admin.AdminApi;
import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminJson;
import dev.ringfort.admin.NodeInfo;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SurveyTest {
    private static final UUID HOST = new UUID(0, 1);

    private final AdminClient admin = new AdminClient();
    private HttpServer node;
    private Survey survey;

    @BeforeEach
    void startAnEmptyNode() throws IOException {
        node = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        node.createContext(AdminApi.NODE, exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody()
                        .write(AdminJson.encode(
                                new NodeInfo(HOST, NodeInfo.State.EMPTY, null, "east", null, "1", "its-uid", null)));
            }
        });
        node.start();
        survey = new Survey(admin, node.getAddress().getPort());
    }

    @AfterEach
    void stop() {
        admin.close();
        node.stop(0);
    }

    @Test
    void aRunningPodIsAskedAndAPendingOneIsNot() {
        assertThat(survey.ask(List.of(pod("its-uid", "Pending"), pod("its-uid", "Running"))))
                .containsExactly(new Answer.Silent(), new Answer.Empty(node.getAddress(), HOST));
    }

    @Test
    void aNodeDoesNotSpeakForAPodWhoseAddressItHasTakenOver() {
        assertThat(survey.ask(List.of(pod("another-uid", "Running")))).containsExactly(new Answer.Silent());
    }

    private Pod pod(String uid, String phase) {
        return new PodBuilder()
                .withNewMetadata()
                .withUid(uid)
                .endMetadata()
                .withNewStatus()
                .withPhase(phase)
                .withPodIP(node.getAddress().getAddress().getHostAddress())
                .endStatus()
                .build();
    }
}
