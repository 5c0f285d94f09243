export const EXAMPLES: Record<string, string> = {
  'Load settings': `def load_settings(path, defaults=None):
    settings = dict(defaults or {})
    with open(path, encoding="utf-8") as file:
        settings.update(json.load(file))
    return settings
`,
  'With a docstring': `def remove_duplicates(items):
    """Return a list of the items with duplicates removed."""
    seen = set()
    result = []
    for item in items:
        if item not in seen:
            seen.add(item)
            result.append(item)
    return result
`,
  'A method': `def delete_user(self, user_id):
    response = self.session.delete(f"{self.url}/users/{user_id}")
    if response.status_code == 404:
        raise KeyError(user_id)
    self.cache.pop(user_id, None)
`,
  'A predicate': `def is_valid_port(value):
    try:
        return 0 < int(value) < 65536
    except ValueError:
        return False
`,
};
