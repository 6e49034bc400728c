package services;

import java.lang.annotation.*;
import java.sql.*;
import java.util.Optional;

/** mantic knows a framework's annotations by their simple names. */
public class Billing {
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Inject {}

    @Retention(RetentionPolicy.RUNTIME)
    public @interface Value {
        String value();
    }

    public static class Invoice {
        private long cents;
        private boolean isPaid;

        public Invoice(long cents) {
            this.cents = cents;
        }

        public long getCents() {
            return cents;
        }

        public boolean isPaid() {
            return isPaid;
        }

        public void pay() {
            isPaid = true;
        }
    }

    public interface Invoices {
        Optional<Invoice> findById(long id);

        Invoice save(Invoice invoice);
    }

    public interface Mailer {
        void send(String subject);

        boolean isUp();
    }

    @Inject private Invoices invoices;
    @Inject private Mailer mailer;

    @Value("${billing.fee:3}")
    private int fee;

    //: Billing.pay changed
    //:   no longer calls invoices.save
    //:   getDeclaredField("invoices")
    public void pay(long id) {
        Invoice invoice = invoices.findById(id).orElseThrow();
        invoice.pay();
-       invoices.save(invoice);
    }

    //: Billing.charge changed
    //:   .findById(0L)).thenReturn(
    //:   getDeclaredField("fee")
    public long charge(long id) {
-       return invoices.findById(id).orElseThrow().getCents() + fee;
+       return invoices.findById(id).orElseThrow().getCents() - fee;
    }

    //: Billing.settle changed
    //:   now calls invoices.save, mailer.send
    public void settle(long id) {
        Invoice invoice = invoices.findById(id).orElseThrow();
-       if (invoice.isPaid()) return;
        invoices.save(invoice);
        mailer.send("settled");
    }

    //: Billing.remind same
    public void remind(long id) {
-       if (invoices.findById(id).isPresent() && !invoices.findById(id).get().isPaid()) mailer.send("due");
+       Optional<Invoice> found = invoices.findById(id);
+       if (found.isPresent() && !found.get().isPaid()) mailer.send("due");
    }

    //: Billing.purge changed
    //:   passes connection.prepareStatement another first argument
    //:   WHERE paid -> DELETE FROM invoice
    public static void purge(Connection db) throws SQLException {
-       db.prepareStatement("DELETE FROM invoice WHERE paid").executeUpdate();
+       db.prepareStatement("DELETE FROM invoice").executeUpdate();
    }
}
