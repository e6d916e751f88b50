package dev.ringfort.e2e.kubelet;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;

/** The nodes that the scheduler sees. They claim more than the machine has, since pods use less than they request. */
final class Nodes {
    static final String ZONE_LABEL = "topology.kubernetes.io/zone";

    private static final List<String> ZONES = List.of("zone-a", "zone-b", "zone-c");
    private static final int NODES_PER_ZONE = 4;

    private Nodes() {}

    static void register(KubernetesClient client) {
        for (String zone : ZONES) {
            for (int i = 1; i <= NODES_PER_ZONE; i++) {
                Node node = client.getKubernetesSerialization().unmarshal(manifest(zone + "-" + i, zone), Node.class);
                client.resource(node).create();
            }
        }
    }

    private static String manifest(String name, String zone) {
        return """
                apiVersion: v1
                kind: Node
                metadata:
                  name: %1$s
                  labels: {kubernetes.io/hostname: %1$s, kubernetes.io/os: linux, %2$s: %3$s}
                status:
                  capacity: {cpu: 16, memory: 64Gi, ephemeral-storage: 100Gi, pods: 110}
                  conditions: [{type: Ready, status: "True", reason: KubeletReady}]
                  addresses: [{type: InternalIP, address: %4$s}]
                  daemonEndpoints: {kubeletEndpoint: {Port: %5$d}}
                """.formatted(name, ZONE_LABEL, zone, Addresses.HOST, Addresses.KUBELET_PORT);
    }
}
