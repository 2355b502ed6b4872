// Press the hidden download button with this key, once, as soon as Streamlit has drawn it.

const pressed = new Set();

export default function render({ data: key }) {
  const waiting = setInterval(() => {
    const button = document.querySelector(`.st-key-${key} button`);
    if (!button) return;
    clearInterval(waiting);
    if (!pressed.has(key)) button.click();
    pressed.add(key);
  }, 20);
  return () => clearInterval(waiting);
}
