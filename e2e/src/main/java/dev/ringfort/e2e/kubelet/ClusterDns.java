package dev.ringfort.e2e.kubelet;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.xbill.DNS.ARecord;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** Answers for the names of Services and their pods. No other name exists. */
final class ClusterDns {
    private static final int TTL_SECONDS = 5;
    private static final int MAX_PACKET = 512;

    private final Supplier<List<Services.Entry>> services;

    ClusterDns(Supplier<List<Services.Entry>> services) {
        this.services = services;
    }

    static String resolvConf(String namespace) {
        return """
                nameserver %1$s
                search %2$s.svc.%3$s svc.%3$s %3$s
                options ndots:5
                """.formatted(Addresses.DNS, namespace, Addresses.DOMAIN);
    }

    /** Answers queries on the calling thread, for good. */
    void serve() throws IOException {
        try (var socket = new DatagramSocket(new InetSocketAddress(InetAddress.ofLiteral(Addresses.DNS), 53))) {
            while (true) {
                var packet = new DatagramPacket(new byte[MAX_PACKET], MAX_PACKET);
                socket.receive(packet);
                try {
                    packet.setData(answer(new Message(packet.getData())).toWire(MAX_PACKET));
                    socket.send(packet);
                } catch (IOException e) {
                    // The query was malformed, or the pod that sent it has gone: either way nobody awaits an answer.
                }
            }
        }
    }

    Message answer(Message query) {
        var reply = new Message(query.getHeader().getID());
        List.of(Flags.QR, Flags.AA, Flags.RA).forEach(flag -> reply.getHeader().setFlag(flag));
        var question = query.getQuestion();
        if (question == null) {
            reply.getHeader().setRcode(Rcode.FORMERR);
            return reply;
        }
        reply.addRecord(question, Section.QUESTION);
        Name name = question.getName();
        List<String> addresses = resolve(name.canonicalize().toString(true));
        if (addresses.isEmpty()) {
            reply.getHeader().setRcode(Rcode.NXDOMAIN);
        } else if (question.getType() == Type.A) {
            for (String address : addresses) {
                reply.addRecord(
                        new ARecord(name, DClass.IN, TTL_SECONDS, InetAddress.ofLiteral(address)), Section.ANSWER);
            }
        }
        return reply;
    }

    private List<String> resolve(String name) {
        List<String> addresses = new ArrayList<>();
        for (Services.Entry service : services.get()) {
            String serviceName = "%s.%s.svc.%s".formatted(service.name(), service.namespace(), Addresses.DOMAIN);
            if (service.clusterIp() == null) {
                service.backends().stream()
                        .filter(pod -> name.equals(serviceName)
                                || (pod.hostname() != null && name.equals(pod.hostname() + "." + serviceName)))
                        .forEach(pod -> addresses.add(pod.address()));
            } else if (name.equals(serviceName)) {
                addresses.add(service.clusterIp());
            }
        }
        return addresses;
    }
}
