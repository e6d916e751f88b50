package dev.ringfort.e2e.kubelet;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.cache.Store;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins each Service with the ready endpoints that the real controller found for it. Any thread may ask. */
final class Services {

    /** A Service, whose {@code clusterIp} is null if it is headless. Its ports are keyed by their names. */
    record Entry(
            String namespace,
            String name,
            @Nullable String clusterIp,
            Map<String, Integer> ports,
            List<Backend> backends) {}

    record Backend(String address, @Nullable String hostname, Map<String, Integer> ports) {}

    private final Store<Service> services;
    private final Store<EndpointSlice> slices;

    Services(KubernetesClient client) {
        this.services = client.services().inAnyNamespace().inform().getStore();
        this.slices = client.discovery()
                .v1()
                .endpointSlices()
                .inAnyNamespace()
                .inform()
                .getStore();
    }

    List<Entry> current() {
        return services.list().stream().map(this::entry).toList();
    }

    private Entry entry(Service service) {
        String namespace = service.getMetadata().getNamespace();
        String name = service.getMetadata().getName();
        String clusterIp = service.getSpec().getClusterIP();
        return new Entry(
                namespace,
                name,
                "None".equals(clusterIp) ? null : clusterIp,
                service.getSpec().getPorts().stream()
                        .collect(Collectors.toMap(p -> Objects.toString(p.getName(), ""), p -> p.getPort())),
                slices.list().stream()
                        .filter(slice -> namespace.equals(slice.getMetadata().getNamespace()))
                        .filter(slice ->
                                name.equals(slice.getMetadata().getLabels().get("kubernetes.io/service-name")))
                        .flatMap(Services::backends)
                        .toList());
    }

    private static Stream<Backend> backends(EndpointSlice slice) {
        // An empty slice has null in place of both lists.
        Map<String, Integer> ports = Stream.ofNullable(slice.getPorts())
                .flatMap(List::stream)
                .collect(Collectors.toMap(p -> Objects.toString(p.getName(), ""), p -> p.getPort()));
        return Stream.ofNullable(slice.getEndpoints())
                .flatMap(List::stream)
                .filter(endpoint ->
                        !Boolean.FALSE.equals(endpoint.getConditions().getReady()))
                .map(endpoint -> new Backend(endpoint.getAddresses().getFirst(), endpoint.getHostname(), ports));
    }
}
