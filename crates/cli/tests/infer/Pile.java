package shop;

import java.util.NoSuchElementException;

public class Pile {
    //: this.getCount() == reach(this.top, below).size()
    private static class Link {
        int value;
        Link below;
    }

    private Link top;
    private int count;

    public int getCount() {
        return count;
    }

    public void push(int value) {
        //: this.getCount() == old(this.getCount()) + 1
        //: this.peek() == value
        Link link = new Link();
        link.value = value;
        link.below = top;
        top = link;
        count++;
    }

    public int peek() {
        //: this.getCount() == 0 ==> throws(NoSuchElementException)
        if (top == null) {
            throw new NoSuchElementException();
        }
        return top.value;
    }

    public int pop() {
        //: this.getCount() == 0 ==> throws(NoSuchElementException)
        //: result == old(this.peek())
        //: this.getCount() == old(this.getCount()) - 1
        int value = peek();
        top = top.below;
        count--;
        return value;
    }
}
