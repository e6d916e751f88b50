package dev.ringfort.e2e.kubelet;

import dev.ringfort.e2e.program.Program;
import java.util.ArrayList;
import java.util.List;

/** Sends TCP connections to a Service's address on to its ready pods, as kube-proxy does. For one thread. */
final class ServiceProxy {
    private final Services services;
    private String applied = "";

    ServiceProxy(Services services) {
        this.services = services;
    }

    void reconcile() {
        String wanted = ruleset(services.current());
        if (!wanted.equals(applied)) {
            Program.of("nft", "-f", "-").reading(wanted).run();
            applied = wanted;
        }
    }

    /** Connections are masqueraded so that a pod can reach itself through its Service. */
    private static String ruleset(List<Services.Entry> services) {
        List<String> rules = new ArrayList<>();
        for (Services.Entry service : services) {
            if (service.clusterIp() != null) {
                service.ports().forEach((name, port) -> rules.addAll(forward(service, name, port)));
            }
        }
        return """
                add table ip services
                delete table ip services
                table ip services {
                  chain balance {
                %1$s
                  }
                  chain from_pods { type nat hook prerouting priority -100; jump balance; }
                  chain from_host { type nat hook output priority -100; jump balance; }
                  chain to_pods { type nat hook postrouting priority 100; ct status dnat masquerade; }
                  chain unserved { type filter hook forward priority 0; ip daddr %2$s reject; }
                }
                """.formatted(String.join("\n", rules), Addresses.SERVICE_RANGE);
    }

    /** The first of n pods takes one connection in n, the next one in n - 1 of the rest, and so on. */
    private static List<String> forward(Services.Entry service, String portName, int port) {
        List<Services.Backend> pods = service.backends().stream()
                .filter(pod -> pod.ports().containsKey(portName))
                .toList();
        List<String> rules = new ArrayList<>();
        for (Services.Backend pod : pods) {
            rules.add("ip daddr %s tcp dport %d numgen random mod %d 0 dnat to %s:%d"
                    .formatted(
                            service.clusterIp(),
                            port,
                            pods.size() - rules.size(),
                            pod.address(),
                            pod.ports().get(portName)));
        }
        return rules;
    }
}
