package tuning;

public class Account {
  private final long overdraft;
  private long balance;
  private int transactions;
  private boolean frozen;

  public Account(long overdraft) {
    if (overdraft < 0) {
      throw new IllegalArgumentException("negative overdraft");
    }
    this.overdraft = overdraft;
  }

  public void deposit(int cents) {
    requireUsable(cents);
    balance += cents;
    transactions++;
  }

  public boolean withdraw(int cents) {
    requireUsable(cents);
    if (balance - cents < -overdraft) {
      // bug: if (balance - cents <= -overdraft) {
      return false;
    }
    balance -= cents;
    transactions++;
    return true;
  }

  public boolean transferTo(Account other, int cents) {
    other.requireUsable(cents);
    if (!withdraw(cents)) {
      return false;
    }
    other.deposit(cents);
    // bug: deposit(cents);
    return true;
  }

  public void freeze() {
    frozen = true;
  }

  public void unfreeze() {
    frozen = false;
    // bug: frozen = false; transactions = 0;
  }

  public long getBalance() {
    return balance;
  }

  public int getTransactions() {
    return transactions;
  }

  public boolean isFrozen() {
    return frozen;
  }

  private void requireUsable(int cents) {
    if (frozen) {
      throw new IllegalStateException("frozen");
    }
    if (cents <= 0) {
      throw new IllegalArgumentException("not a positive amount");
    }
  }
}
