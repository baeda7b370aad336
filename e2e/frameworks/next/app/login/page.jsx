export default function Login() {
  return (
    <form method="post" action="/session">
      <input name="user" aria-label="User" />
      <input name="password" aria-label="Password" type="password" />
      <button type="submit">Log in</button>
    </form>
  );
}
