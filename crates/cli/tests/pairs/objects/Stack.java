package objects;

import java.util.*;

/** Its private layout changes, and one method with it. The others must not be blamed. */
public class Stack<T> {
-   private final ArrayList<T> items = new ArrayList<>();
+   private final LinkedList<T> reversed = new LinkedList<>();

    //: Stack.<init> same
    public Stack() {}

    //: Stack.push same
    public void push(T item) {
-       items.add(item);
+       reversed.addFirst(item);
    }

    //: Stack.size same
    public int size() {
-       return items.size();
+       return reversed.size();
    }

    //: Stack.pop changed
    //:   throws java.lang.IndexOutOfBoundsException -> throws java.util.NoSuchElementException
    public T pop() {
-       return items.remove(items.size() - 1);
+       return reversed.removeFirst();
    }
}
