package dev.ringfort.e2e.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

class ClusterDnsTest {
    private final List<Services.Backend> pods =
            new ArrayList<>(List.of(pod("10.244.0.1", "db-0"), pod("10.244.0.2", "db-1")));
    private final ClusterDns dns = new ClusterDns(() -> List.of(
            new Services.Entry("shop", "peers", null, Map.of(), pods),
            new Services.Entry("shop", "cql", "10.96.3.4", Map.of(), pods)));

    @Test
    void aHeadlessServiceResolvesToAllItsPodsAndFollowsThem() {
        assertThat(addresses("peers.shop.svc.cluster.local.")).containsExactly("10.244.0.1", "10.244.0.2");

        pods.set(0, pod("10.244.0.9", "db-0"));

        assertThat(addresses("peers.shop.svc.cluster.local.")).containsExactly("10.244.0.9", "10.244.0.2");
    }

    @Test
    void aPodHasANameUnderItsHeadlessServiceInAnyCase() {
        assertThat(addresses("DB-1.peers.shop.svc.cluster.local.")).containsExactly("10.244.0.2");
    }

    @Test
    void anotherServiceResolvesToItsOwnAddress() {
        assertThat(addresses("cql.shop.svc.cluster.local.")).containsExactly("10.96.3.4");
    }

    @Test
    void aNameExistsEvenWhenAskedForAnIpv6Address() {
        Message reply = ask("cql.shop.svc.cluster.local.", Type.AAAA);

        assertThat(reply.getRcode()).isEqualTo(Rcode.NOERROR);
        assertThat(reply.getSection(Section.ANSWER)).isEmpty();
    }

    @Test
    void noOtherNameExists() {
        assertThat(ask("peers.default.svc.cluster.local.", Type.A).getRcode()).isEqualTo(Rcode.NXDOMAIN);
    }

    private List<String> addresses(String name) {
        return ask(name, Type.A).getSection(Section.ANSWER).stream()
                .map(answer -> answer.rdataToString())
                .toList();
    }

    private Message ask(String name, int type) {
        return dns.answer(
                Message.newQuery(org.xbill.DNS.Record.newRecord(Name.fromConstantString(name), type, DClass.IN)));
    }

    private static Services.Backend pod(String address, String hostname) {
        return new Services.Backend(address, hostname, Map.of());
    }
}
