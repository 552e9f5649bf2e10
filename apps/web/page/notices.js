// The page's messages. They have room of their own beside the picture, so they cover nothing. Each topic has at most
// one, and the newest is in front. Words only ever enter the document as text.

const list = document.getElementById('notices');
const template = document.getElementById('notice').content.firstElementChild;
const notices = new Map();

// Shows words until they are closed or their topic is dismissed. `retry` adds a button that calls it.
export function notify(topic, words, retry) {
  dismiss(topic);
  const notice = template.cloneNode(true);
  const [text, retryButton, closeButton] = notice.children;
  text.textContent = words;
  retryButton.hidden = !retry;
  retryButton.onclick = () => {
    dismiss(topic);
    retry();
  };
  closeButton.onclick = () => dismiss(topic);
  notices.set(topic, notice);
  list.append(notice);
}

export function dismiss(topic) {
  notices.get(topic)?.remove();
  notices.delete(topic);
}
